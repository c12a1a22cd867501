"""VitaBench's results file, read and written, and its table of runs."""
