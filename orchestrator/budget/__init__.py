"""The limit on cost. `ledger` decides which request may go, and `meter` asks it for one trial."""

from collections.abc import Callable
from typing import Protocol

import anyio

from orchestrator.budget.ledger import Ledger


class Budget(Protocol):
    """Holds the ledger of one job."""

    async def read(self) -> Ledger: ...

    async def change(self, change: Callable[[Ledger], None]) -> Ledger:
        """Apply a change, with no other in between, and return the ledger as it is then."""
        ...

    async def wait(self, seen: Ledger) -> None:
        """Wait until the ledger may have changed."""
        ...


class LocalBudget:
    """Holds the ledger in memory, for trials that all run in this process."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._changed: anyio.Event | None = None

    async def read(self) -> Ledger:
        return self._ledger

    async def change(self, change: Callable[[Ledger], None]) -> Ledger:
        change(self._ledger)
        if self._changed:
            self._changed.set()
            self._changed = None
        return self._ledger

    async def wait(self, seen: Ledger) -> None:
        self._changed = self._changed or anyio.Event()
        await self._changed.wait()
