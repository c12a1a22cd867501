"""Proving a task sound: its solution passes, and agents that go wrong in common ways fail."""

from orchestrator.task_tools.validation.validator import Validation, Validator

__all__ = ["Validation", "Validator"]
