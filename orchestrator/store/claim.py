"""The lock that lets one process work on a run. It is freed when that process dies."""

from abc import ABC, abstractmethod
from typing import Self

import anyio

# A reader may hold a run's lock for an instant, to see whether anyone else does.
CLAIM_SECONDS = 0.5


class Claim(ABC):
    """A lock that is held until the last `async with` on it ends, so that tasks can share it."""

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
        """Raise `UnavailableError` if the claim has been lost."""

    async def keep(self) -> None:
        """Take the claim back after each outage, until cancelled. Raise if another came first."""
        await anyio.sleep_forever()

    @abstractmethod
    async def _release(self) -> None: ...
