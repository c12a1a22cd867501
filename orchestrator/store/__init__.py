"""Where runs are kept. The format is described in docs/reference/file-formats.md."""

from orchestrator.store.claim import Claim
from orchestrator.store.run_reader import RunReader
from orchestrator.store.run_store import RunStore, TrialPlace
from orchestrator.store.store import Store

__all__ = ["Claim", "RunReader", "RunStore", "Store", "TrialPlace"]
