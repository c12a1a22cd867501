"""The judge service. Private; its contract is judge.proto."""
