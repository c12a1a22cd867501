"""Errors, text, usage, steps and trial status. Nothing here reads a file or opens a socket."""
