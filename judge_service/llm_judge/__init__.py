"""Asking a judge's model, parsing its answer, and asking again."""
