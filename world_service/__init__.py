"""The world service: simulated worlds and their tools. Private; its contract is world.proto."""
