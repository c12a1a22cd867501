"""The user simulator service. Private; its contract is user_sim.proto."""
