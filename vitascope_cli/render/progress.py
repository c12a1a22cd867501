"""Following a run to its end, with a live display."""

import asyncio
import shlex
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
import click
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from vitascope._core.errors import UnavailableError, VitascopeError
from vitascope._core.usage import all_roles
from vitascope._grpc.orchestrator import RECONNECT_SECONDS, Orchestrator
from vitascope.v1.orchestrator_pb2 import WatchRunResponse
from vitascope_cli.hosting.stop_signals import STOP_SIGNALS, die_at_next_signal
from vitascope_cli.render.terminal import err, note
from vitascope_cli.render.wording import dollars

_LOG_INTERVAL_SECONDS = 10


class RunStoppedError(VitascopeError):
    """The run could not go on. What it had finished is stored."""


async def follow(orchestrator: Orchestrator, run: str, *, is_ours: bool) -> None:
    """A run in this process ends at a signal. Anyone else's is only left."""
    async with anyio.create_task_group() as group:
        group.start_soon(_on_signal, orchestrator, run, is_ours)
        last = await _display(orchestrator, run)
        group.cancel_scope.cancel()
    if last.failure:
        raise RunStoppedError(f"the run {run!r} stopped, and can be resumed: {last.failure}")
    if last.reached_max_cost:
        spent = dollars(all_roles(last.usage))
        note(f"Stopped at {spent}: going on would pass --max-cost. Raise it to go on.")


def how_to_resume(run: str) -> str:
    return f"repeat the command with --name {shlex.quote(run)}"


@asynccontextmanager
async def resumable(run: str) -> AsyncIterator[None]:
    """For a Ctrl-C that comes before `follow` or after it."""
    try:
        yield
    except (asyncio.CancelledError, KeyboardInterrupt):
        note(f"Stopped. To go on, {how_to_resume(run)}")
        raise


def how_to_return(run: str) -> str:
    name = shlex.quote(run)
    return f"`vitascope watch {name}` follows it, and `vitascope cancel {name}` stops it"


async def _on_signal(orchestrator: Orchestrator, run: str, is_ours: bool) -> None:
    with anyio.open_signal_receiver(*STOP_SIGNALS) as signals:
        await anext(signals)
    die_at_next_signal()
    if not is_ours:
        note(f"The run goes on without this command. {how_to_return(run)}.")
        raise click.Abort
    note("Stopping. Finished trials are kept.")
    await orchestrator.cancel(run)


async def _watching(orchestrator: Orchestrator, run: str) -> AsyncIterator[WatchRunResponse]:
    """Outlasts a restart of the orchestrator, as the run does."""
    heard, is_lost = time.monotonic(), False
    while True:
        try:
            async for progress in orchestrator.watch(run):
                is_lost = False
                yield progress
            return
        except UnavailableError as error:
            if not is_lost:
                note("The orchestrator is away. Waiting for it to come back.")
                heard, is_lost = time.monotonic(), True
            if time.monotonic() - heard > RECONNECT_SECONDS:
                raise UnavailableError(f"{error}. Later, {how_to_return(run)}") from None
        await anyio.sleep(1)


async def _display(orchestrator: Orchestrator, run: str) -> WatchRunResponse:
    """A bar in a terminal, and now and then a line in a log. Gives the last state."""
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
    progress, logged = WatchRunResponse(), time.monotonic()
    with bar:
        line = bar.add_task("", total=None)
        async for progress in _watching(orchestrator, run):
            counts = progress.counts
            done = counts.planned - counts.pending
            bar.update(line, total=counts.planned, completed=done, description=_summary(progress))
            if bar.disable and time.monotonic() - logged >= _LOG_INTERVAL_SECONDS:
                note(f"{done}/{counts.planned} {_summary(progress)}")
                logged = time.monotonic()
    return progress


def _summary(progress: WatchRunResponse) -> str:
    counts, usage = progress.counts, all_roles(progress.usage)
    refused = progress.refused_by_workers
    parts = [
        f"{counts.passed} passed",
        f"{counts.failed} failed",
        f"{counts.invalid} invalid" if counts.invalid else "",
        f"{progress.in_flight} running",
        f"{progress.waiting_for_workers} waiting for a worker"
        if progress.waiting_for_workers
        else "",
        f"{refused} refused by one (its log says why)" if refused else "",
        f"{usage.retries} retries" if usage.retries else "",
        "" if usage.unpriced_replies else dollars(usage),
    ]
    return ", ".join(filter(None, parts))
