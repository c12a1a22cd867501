"""A live display of work that comes in stages, such as asking teachers and then training."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from vitascope_cli.hosting.stop_signals import STOP_SIGNALS, die_at_next_signal
from vitascope_cli.render.terminal import err, note

_LOG_INTERVAL_SECONDS = 30


class Stages:
    def __init__(self) -> None:
        self._bar = Progress(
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
        self._line = self._bar.add_task("", total=None, detail="", visible=False)
        self._stage = ""
        self._logged = time.monotonic()
        self._is_stopping = False

    @contextmanager
    def shown(self) -> Iterator["Stages"]:
        with self._bar:
            yield self

    def advance(self, stage: str, done: int, total: int, detail: str = "") -> None:
        if stage != self._stage:
            self._stage = stage
            self._bar.reset(self._line, description=stage, completed=done, visible=True, detail="")
        self._bar.update(self._line, total=total, completed=done, detail=detail)
        if self._bar.disable and time.monotonic() - self._logged >= _LOG_INTERVAL_SECONDS:
            note(f"{stage} {done}/{total} {detail}".rstrip())
            self._logged = time.monotonic()

    @contextmanager
    def deferring_stops(self) -> Iterator[None]:
        def stop_soon(*_: object) -> None:
            self._is_stopping = True
            die_at_next_signal()

        before = {number: signal.signal(number, stop_soon) for number in STOP_SIGNALS}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
        if self._is_stopping:
            raise KeyboardInterrupt

    def is_stopping(self) -> bool:
        return self._is_stopping
