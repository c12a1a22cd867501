"""The sole right to work on a run. It ends by itself when its process dies."""

from abc import ABC, abstractmethod
from typing import Self

import anyio

# A reader may hold a run's lock for an instant, to see whether anyone else does.
CLAIM_SECONDS = 0.5


class Claim(ABC):
    """Held until the last `async with` on it ends, so that one task can hand it to another."""

    _holders = 0

    async def __aenter__(self) -> Self:
        self._holders += 1
        return self

    async def __aexit__(self, *_: object) -> None:
        self._holders -= 1
        if not self._holders:
            with anyio.CancelScope(shield=True):
                await self._release()

    @abstractmethod
    async def verify(self) -> None:
        """Raises `UnavailableError` if the claim has been lost."""

    async def keep(self) -> None:
        """Takes the claim back after each outage, until cancelled. Raises if another came first."""
        await anyio.sleep_forever()

    @abstractmethod
    async def _release(self) -> None: ...
