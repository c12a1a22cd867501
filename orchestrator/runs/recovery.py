"""Resumes the runs that a server was working on when it stopped or died."""

import logging
from dataclasses import dataclass

import anyio

from orchestrator.runs.preflight import Preflight
from orchestrator.runs.scheduler import Work
from orchestrator.runs.supervisor import Supervisor
from orchestrator.store import Claim, RunStore, Store
from orchestrator.store.job_spec import Job
from vitascope._core.errors import AccessError, InputError, VitascopeError
from vitascope.v1.orchestrator_pb2 import RUN_KIND_IMPORTED, WatchRunResponse

_INTERVAL_SECONDS = 2
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recovery:
    store: Store
    preflight: Preflight
    supervisor: Supervisor

    async def keep_looking(self) -> None:
        while True:
            try:
                for name in await self.store.orphans():
                    if claim := await self.store.claim(name):
                        async with claim:
                            await self._recover(await self.store.get(name), claim)
            except VitascopeError as error:
                _log.warning("cannot take up unfinished runs yet: %s", error)
            await anyio.sleep(_INTERVAL_SECONDS)

    async def _recover(self, stored: RunStore, claim: Claim) -> None:
        job_record = await stored.job_record.read()
        if not (job_record and job_record.is_open):
            return
        job = job_record.job_spec.job
        simulates = job == Job.SIMULATE and stored.run.kind != RUN_KIND_IMPORTED
        try:
            if job != Job.DIAGNOSE:
                await self.preflight.require_unchanged(stored.run, simulates=simulates)
            if simulates:
                await self.preflight.require_same_world(stored, await anext(stored.tasks()))
        except AccessError:  # It passes, as while a token is being replaced.
            raise
        except InputError as error:
            _log.warning("the run %r stopped: %s", stored.run.name, error)
            await stored.job_record.close(WatchRunResponse(failure=str(error)))
            await stored.job_record.drop_jobs()
            return
        _log.info("going on with the run %r", stored.run.name)
        tasks = [task async for task in stored.tasks()]
        work = Work(stored, tasks, await stored.trials(), job_record.job_spec)
        await self.supervisor.launch(work, claim, is_new=False)
