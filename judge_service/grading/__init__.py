"""Whether a conversation met its task: by a model reading it, and by the state it left."""

VERSION = 3
"""Raise it with any change to what code decides. Runs of different versions are not compared."""
