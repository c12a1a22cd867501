"""A trial that is still pending when nobody works on its run is reported as invalid."""

from collections.abc import AsyncIterator

from orchestrator.store import RunReader
from vitascope._core import trial_status
from vitascope.v1.orchestrator_pb2 import Trial
from vitascope.v1.trajectory_pb2 import BLAME_INFRA, VERDICT_INVALID


async def pending_as_reported(stored: RunReader) -> Trial:
    """Give the verdict, blame and detail to report for the run's pending trials."""
    if await stored.is_going_on():
        return Trial()
    return Trial(verdict=VERDICT_INVALID, blame=BLAME_INFRA, detail=trial_status.STOPPED)


async def reported_pages(
    stored: RunReader, task_id: str, *, full: bool
) -> AsyncIterator[list[Trial]]:
    pending = await pending_as_reported(stored)
    async for trials in stored.pages(task_id, full=full):
        for trial in trials:
            if not trial.verdict:
                trial.MergeFrom(pending)
        yield trials
