"""Where a ledger is kept."""

from collections.abc import Callable
from typing import Protocol

import anyio

from orchestrator.budget.ledger import Ledger


class Budget(Protocol):
    async def read(self) -> Ledger: ...

    async def change(self, change: Callable[[Ledger], None]) -> Ledger:
        """No other change comes between. Gives the ledger as it is then."""
        ...

    async def wait(self, seen: Ledger) -> None:
        """Until the ledger may have changed."""
        ...


class LocalBudget:
    """For trials that are all played in this process."""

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
