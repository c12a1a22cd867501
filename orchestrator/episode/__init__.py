"""The turn loop, which knows only an agent, a user and a world."""
