"""Read-only questions about a trajectory."""
