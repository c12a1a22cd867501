"""Committing waiting writes together, so that a burst of trials costs few statements."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

import anyio
from sqlalchemy import Executable

Change = tuple[Executable, dict[str, Any]]
Rows = Mapping[Executable, list[dict[str, Any]]]


class _Group:
    def __init__(self) -> None:
        self.rows: dict[Executable, list[dict[str, Any]]] = defaultdict(list)
        self.ended = anyio.Event()
        self.error: BaseException | None = None


class GroupCommit:
    def __init__(self, commit: Callable[[Rows], Awaitable[None]]) -> None:
        """`commit` gets each statement's rows, with the statements in the order first met."""
        self._commit = commit
        self._turn = anyio.Lock()
        self._gathering: _Group | None = None

    async def write(self, changes: Sequence[Change]) -> None:
        """Return once the changes are committed. Whoever opens a group commits it for all."""
        is_first = self._gathering is None
        group = self._gathering = self._gathering or _Group()
        for statement, row in changes:
            group.rows[statement].append(row)
        with anyio.CancelScope(shield=True):
            await (self._lead(group) if is_first else group.ended.wait())
        if group.error:
            raise group.error

    async def _lead(self, group: _Group) -> None:
        try:
            async with self._turn:
                self._gathering = None
                await self._commit(group.rows)
        except BaseException as error:
            group.error = error
        finally:
            if self._gathering is group:
                self._gathering = None
            group.ended.set()
