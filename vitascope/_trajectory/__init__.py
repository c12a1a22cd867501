"""Read-only views of a trajectory: the public `view`, and the richer `evidence` built on it."""
