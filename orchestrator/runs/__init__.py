"""Planning, scheduling, resuming and recovering runs."""
