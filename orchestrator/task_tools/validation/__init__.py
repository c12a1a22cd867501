"""Proving a task sound: its solution passes, and agents that go wrong in common ways fail."""

from orchestrator.task_tools.validation.validator import Proof, Prover

__all__ = ["Proof", "Prover"]
