"""Vitascope's own export, with one line of JSON for each trial, read and written."""
