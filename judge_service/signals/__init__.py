"""Diagnosis: signals decided by rules or by a model, and the cause that they point to."""
