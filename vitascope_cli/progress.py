"""Following a run to its end, with a live display. Ctrl-C stops the run and keeps its trials."""

import time

import anyio
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from vitascope._client import Orchestrator
from vitascope._errors import VitascopeError
from vitascope._usage import all_roles
from vitascope.v1.orchestrator_pb2 import WatchRunResponse
from vitascope_cli.reports.wording import dollars
from vitascope_cli.signals import STOP_SIGNALS, die_at_next_signal
from vitascope_cli.terminal import err, note

_LOG_INTERVAL_SECONDS = 10


async def follow(orchestrator: Orchestrator, run: str) -> None:
    async with anyio.create_task_group() as group:
        group.start_soon(_cancel_on_signal, orchestrator, run)
        failure = await _display(orchestrator, run)
        group.cancel_scope.cancel()
    if failure:
        raise VitascopeError(f"the run {run!r} stopped, and can be resumed: {failure}")


async def _cancel_on_signal(orchestrator: Orchestrator, run: str) -> None:
    with anyio.open_signal_receiver(*STOP_SIGNALS) as signals:
        await anext(signals)
    die_at_next_signal()
    note("Stopping. Finished trials are kept.")
    await orchestrator.cancel(run)


async def _display(orchestrator: Orchestrator, run: str) -> str:
    """A bar in a terminal, and now and then a line in a log. Gives the run's failure, if any."""
    bar = Progress(
        BarColumn(bar_width=20),
        MofNCompleteColumn(),
        TextColumn("{task.description}", markup=False),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
        console=err,
        transient=True,
        refresh_per_second=4,
        disable=not err.is_terminal,
    )
    failure, logged = "", time.monotonic()
    with bar:
        line = bar.add_task("", total=None)
        async for progress in orchestrator.watch(run):
            counts, failure = progress.counts, progress.failure
            done = counts.planned - counts.pending
            bar.update(line, total=counts.planned, completed=done, description=_summary(progress))
            if bar.disable and time.monotonic() - logged >= _LOG_INTERVAL_SECONDS:
                note(f"{done}/{counts.planned} {_summary(progress)}")
                logged = time.monotonic()
    return failure


def _summary(progress: WatchRunResponse) -> str:
    counts, usage = progress.counts, all_roles(progress.usage)
    parts = [
        f"{counts.passed} passed",
        f"{counts.failed} failed",
        f"{counts.invalid} invalid" if counts.invalid else "",
        f"{progress.in_flight} running",
        f"{usage.retries} retries" if usage.retries else "",
        "" if usage.unpriced_replies else dollars(usage),
    ]
    return ", ".join(filter(None, parts))
