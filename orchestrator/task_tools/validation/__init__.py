"""Validates a task: its solution must pass, and agents that make common mistakes must fail."""

from orchestrator.task_tools.validation.validator import Validation, Validator

__all__ = ["Validation", "Validator"]
