"""Right and wrong agents for the starter tasks, in many wordings."""
