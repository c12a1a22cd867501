"""Readers for what other tools have recorded."""
