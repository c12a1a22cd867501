"""Signals that a model judges."""
