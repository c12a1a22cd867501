"""Trials on other machines: procrastinate's queue in the store's own database, and its workers."""
