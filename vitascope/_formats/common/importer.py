"""What an importer is, and what it gives."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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
        """In nanoseconds since 1970."""
        if 0 < start <= end:
            self.trial.start_time.FromNanoseconds(start)
            self.trial.end_time.FromNanoseconds(end)
            self.trial.duration.FromNanoseconds(end - start)


@dataclass
class Log:
    """One file's conversations."""

    path: Path
    episodes: Iterable[Episode]
    """Gone through once, before the next log is asked for and before the rest is read."""
    settings: RunSettings = field(default_factory=RunSettings)
    """What the file says of its run. `num_trials` is set only if it planned that many."""
    planned: Sequence[Task] = ()
    """The tasks that it set out to run, if it lists them."""


@dataclass(frozen=True)
class Format:
    name: str
    recognises: Callable[[dict[str, Any]], bool]
    """Whether a record is of this format, even if it has mistakes."""
    read: Callable[[Iterable[Record], Problems], Iterable[Log]]
    """Is given the records of one file, or of several that follow one another."""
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


def by_file(
    records: Iterable[Record], episode_of: Callable[[Record], Episode], problems: Problems
) -> Iterator[Log]:
    """For a format in which each record is a conversation."""

    def episodes(of_file: Iterable[Record]) -> Iterator[Episode]:
        for record in of_file:
            with problems.at(record):
                yield episode_of(record)

    for path, of_file in groupby(records, attrgetter("path")):
        yield Log(path, episodes(of_file))
