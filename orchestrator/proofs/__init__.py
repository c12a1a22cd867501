"""Proving a task sound: its solution passes, and agents that go wrong in common ways fail."""

from orchestrator.proofs.prover import Proof, Prover

__all__ = ["Proof", "Prover"]
