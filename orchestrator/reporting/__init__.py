"""Adding a run's trials up to a report."""
