"""What an importer is, and what it gives."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from vitascope._core.text import well_formed
from vitascope._core.usage import add_usage
from vitascope._formats.common.document import Paths
from vitascope._formats.common.records import Problems, Record
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import RunSettings, Task, TaskKey, Trial

TrialNumber = Annotated[int, Field(ge=0, lt=10_000)]


@dataclass
class Episode:
    """One imported conversation, with its task and its place in the file."""

    record: Record
    task: Task
    trial: Trial
    number: int | None = None
    """The trial's number, if the file gives one."""
    model: str = ""
    """The agent's, in a log that names it for each conversation."""

    def __post_init__(self) -> None:
        self.record = self.record.place()

    def took(self, start: int, end: int) -> None:
        """Set the trial's times, from nanoseconds since 1970."""
        if 0 < start <= end:
            self.trial.start_time.FromNanoseconds(start)
            self.trial.end_time.FromNanoseconds(end)
            self.trial.duration.FromNanoseconds(end - start)


@dataclass
class Log:
    """One file's conversations."""

    path: Path
    episodes: Iterable[Episode]
    """Iterated once, before `settings` and the next log are read."""
    settings: RunSettings = field(default_factory=RunSettings)
    """What the file says of its run. `num_trials` is set only if it planned that many."""
    planned: Sequence[Task] = ()
    """The tasks that it set out to run, if it lists them."""


Reader = Callable[[Iterable[Record], Problems], Iterable[Log]]
"""Reads the records of one file, or of several files that follow one another."""


@dataclass(frozen=True)
class Format:
    """An importer. A module offers one by naming it `FORMAT`."""

    name: str
    recognises: Callable[[dict[str, Any]], bool]
    """Whether a record is of this format, even if it has mistakes."""
    read: Reader
    long_lists: Paths = field(default_factory=dict)
    """Where one record holds many conversations or spans. Read them with `Record.items`."""


def ungraded(record: Record, suite: str, task_id: str, trajectory: pb.Trajectory) -> Episode:
    """A conversation under a task that has no world and no criteria."""
    key = TaskKey(suite=suite, language=trajectory.setting.language, id=task_id)
    trial = Trial(verdict=pb.VERDICT_UNGRADED, trajectory=trajectory)
    for step in trajectory.steps:
        if step.HasField("usage"):
            is_user = step.kind == pb.STEP_KIND_USER
            add_usage(trial.usage.user if is_user else trial.usage.agent, step.usage)
    return Episode(record, Task(key=key, origin=well_formed(str(record.path))), trial)


def each_file(read: Callable[[Iterable[Record], Problems], Iterable[Episode]]) -> Reader:
    """The reader of a format whose conversations are found among all the records of a file."""
    return lambda records, problems: (
        Log(path, read(of_file, problems)) for path, of_file in groupby(records, attrgetter("path"))
    )


def each_record(read: Callable[[Record, Problems], Episode]) -> Reader:
    """The reader of a format in which each record is one conversation."""
    return each_file(
        lambda records, problems: problems.read_each(records, lambda one: read(one, problems))
    )


def each_run(read: Callable[[Record, Problems], Log]) -> Reader:
    """The reader of a format in which each record is a whole run, with its settings."""
    return lambda records, problems: problems.read_each(records, lambda one: read(one, problems))
