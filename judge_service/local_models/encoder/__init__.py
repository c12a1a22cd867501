"""The encoder student: it scores one unit at a time, against the facts nearest to it."""
