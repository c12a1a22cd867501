"""The orchestrator: runs, trials and their store. Private; its contract is orchestrator.proto."""
