"""A live display of work that comes in stages, such as asking teachers and then training."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from vitascope_cli.render.terminal import err, note

_LOG_INTERVAL_SECONDS = 30


@contextmanager
def showing_stages() -> Iterator[Callable[[tuple[str, int, int, str]], None]]:
    """Yield a progress callback that draws a bar, or logs a line now and then with no terminal."""
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[detail]}", markup=False),
        console=err,
        transient=True,
        refresh_per_second=2,
        disable=not err.is_terminal,
    )
    line, logged = bar.add_task("", total=None, detail="", visible=False), time.monotonic()

    def show(progress: tuple[str, int, int, str]) -> None:
        nonlocal logged
        stage, done, total, detail = progress
        if stage != bar.tasks[0].description:
            bar.reset(line, description=stage, completed=done, visible=True, detail="")
        bar.update(line, total=total, completed=done, detail=detail)
        if bar.disable and time.monotonic() - logged >= _LOG_INTERVAL_SECONDS:
            note(f"{stage} {done}/{total} {detail}".rstrip())
            logged = time.monotonic()

    try:
        with bar:
            yield show
    except KeyboardInterrupt:
        note("Stopped. What is done is kept, and the same command goes on from there.")
        raise
