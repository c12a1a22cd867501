"""Validating tasks and measuring their complexity."""
