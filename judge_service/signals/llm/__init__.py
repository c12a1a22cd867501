"""Signals that a model judges: their file format, their prompts and parsing the answers."""
