"""Holds a ledger in the run's job record, where workers share it."""

from collections.abc import Callable

import anyio
from pydantic import TypeAdapter

from orchestrator.budget.ledger import Ledger
from orchestrator.clients.retrying import with_retries
from orchestrator.store.job_record import JobRecord
from vitascope._core.errors import VitascopeError

_LEDGER = TypeAdapter(Ledger)
_POLL_SECONDS = 0.05
_POLLS_PER_SECOND = 200


class SharedBudget:
    def __init__(self, job_record: JobRecord) -> None:
        self._job_record = job_record

    async def begin(self, ledger: Ledger) -> None:
        """Store the ledger, unless there is one: that knows what running trials have spent."""
        await self._job_record.change_ledger(
            lambda kept: kept or _LEDGER.dump_python(ledger, by_alias=True)
        )

    async def read(self) -> Ledger:
        record = await with_retries("the store", self._job_record.read)
        return _parsed(record and record.ledger)

    async def change(self, change: Callable[[Ledger], None]) -> Ledger:
        def changed(kept: object) -> object:
            ledger = _parsed(kept)
            change(ledger)
            return _LEDGER.dump_python(ledger, by_alias=True)

        return _parsed(
            await with_retries("the store", lambda: self._job_record.change_ledger(changed))
        )

    async def wait(self, seen: Ledger) -> None:
        await anyio.sleep(max(_POLL_SECONDS, len(seen.entries) / _POLLS_PER_SECOND))


def _parsed(kept: object) -> Ledger:
    if kept is None:
        raise VitascopeError("the orchestrator keeps no account of this run's cost")
    return _LEDGER.validate_python(kept)
