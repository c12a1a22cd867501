"""The stages of one trial.

`simulate`, `grade` and `diagnose` each return a value and change no `Trial`. `runner` calls them
in that order, applies their values to the trial, and stores it.
"""
