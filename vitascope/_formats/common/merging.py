"""Several files as one run, in which no file's trials are mixed with another's."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from vitascope._core import trial_status
from vitascope._core.submission import (
    DIAGNOSED_AT_ONCE,
    Submission,
    planned_trials,
    require_within_limit,
)
from vitascope._core.text import shorten
from vitascope._formats.common.importer import Log
from vitascope._formats.common.records import Problems, Record, file_stem
from vitascope._grpc.rpc import MAX_MESSAGE_BYTES
from vitascope._io.spool import Spool
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import Run, RunSettings, Task, Trial

# A run must have limits, though an import never meets them.
_DEFAULTS = RunSettings(max_steps=300, max_errors=10)
# The rest is room for the trial's diagnosis.
_MOST_TRIAL_BYTES = MAX_MESSAGE_BYTES // 2
_TOO_LARGE = f"the conversation is larger than the limit of {_MOST_TRIAL_BYTES // 2**20} MiB"
_LONGEST_LIST = 200

_Numbered = list[tuple[int | None, int]]
"""For each trial of a task, the number that its file gives it and its place in the spool."""


class _File(NamedTuple):
    stem: str
    settings: RunSettings
    tasks: dict[int, _Numbered]
    """By their places in the spool."""


def merge(logs: Iterable[Log], problems: Problems) -> Submission | None:
    """Make one run of the logs. Returns None if they hold no conversation."""
    merger = _Merger(problems)
    files = list(map(merger.read, logs))
    return merger.submission(files) if merger.trials else None


def lacking_trials(
    tasks: Sequence[Task], held: Container[tuple[str, int]], settings: RunSettings
) -> Iterator[Trial]:
    """The trials that a file planned and does not hold, by task id and number, as invalid ones."""
    require_within_limit(len(tasks) * settings.num_trials)
    for trial in planned_trials(tasks, settings):
        if (trial.task.id, trial.number) not in held:
            trial_status.set_verdict(
                trial, pb.VERDICT_INVALID, pb.BLAME_INFRA, "the imported file lacks it"
            )
            yield trial


class _Merger:
    """Spools every task and trial, since suites and numbers are known only at the end."""

    def __init__(self, problems: Problems) -> None:
        self.tasks: Spool[Task] = Spool()
        self.trials: Spool[tuple[Record, Trial]] = Spool()
        self._models: dict[str, None] = {}
        self._problems = problems

    def read(self, log: Log) -> _File:
        """Spool a log. The first conversation with an id defines its task."""
        places = {task.key.id: self.tasks.append(task) for task in log.planned}
        tasks: dict[int, _Numbered] = {place: [] for place in places.values()}
        for episode in log.episodes:
            task, trial = episode.task, episode.trial
            if trial.ByteSize() > _MOST_TRIAL_BYTES:
                self._problems.add(episode.record, _TOO_LARGE)
                continue
            spent = trial.usage.agent
            if not (spent.requests or spent.HasField("cost_usd") or task.HasField("world")):
                spent.unpriced_replies = 1  # What the log does not tell was not free.
            if task.key.id not in places:
                places[task.key.id] = self.tasks.append(task)
            place = self.trials.append((episode.record, trial))
            tasks.setdefault(places[task.key.id], []).append((episode.number, place))
            self._models.setdefault(episode.model or log.settings.agent.model.name)
            require_within_limit(len(self.trials))
        require_within_limit(len(tasks) * log.settings.num_trials)
        return _File(file_stem(log.path), log.settings, tasks)

    def submission(self, files: Sequence[_File]) -> Submission:
        settings = _settings([file.settings for file in files], self._models)
        tasks: Spool[Task] = Spool()
        trials: Spool[Trial] = Spool()
        for file, suite in zip(files, self._own_suites(files), strict=True):
            for place, of_task in file.tasks.items():
                task = self.tasks[place]
                task.key.suite = suite or task.key.suite
                tasks.append(task)
                for trial in self._trials_of(task, of_task, file.settings):
                    trials.append(trial)
                    settings.num_trials = max(settings.num_trials, trial.number + 1)
        return Submission(Run(settings=settings), tasks, trials)

    def _own_suites(self, files: Sequence[_File]) -> list[str]:
        # The same id in two files may be another task or agent, so each such file gets a suite.

        def identity(task: Task) -> tuple[str, int, str]:
            # A log's language is only detected, so it does not tell two tasks apart.
            return task.key.suite, task.world.language, task.key.id

        uses = Counter(map(identity, self.tasks))
        taken = {suite for suite, _, _ in uses}
        suites = [""] * len(files)
        for index, file in enumerate(files):
            if any(uses[identity(self.tasks[place])] > 1 for place in file.tasks):
                names = (file.stem if n == 1 else f"{file.stem}-{n}" for n in count(1))
                suites[index] = next(name for name in names if name not in taken)
                taken.add(suites[index])
        return suites

    def _trials_of(self, task: Task, stated: _Numbered, plan: RunSettings) -> Iterator[Trial]:
        places = self._numbered(task, stated)
        # Numbers past the file's plan only give an order, so that they leave no gaps.
        past_plan = count(plan.num_trials)
        for number in sorted(places):
            _, trial = self.trials[places[number]]
            trial.task.CopyFrom(task.key)
            trial.number = number if number < plan.num_trials else next(past_plan)
            yield trial
        if plan.num_trials:
            yield from lacking_trials([task], {(task.key.id, number) for number in places}, plan)

    def _numbered(self, task: Task, stated: _Numbered) -> dict[int, int]:
        """Number trials as their file does. One with none, or a taken one, gets a free one."""
        places: dict[int, int] = {}
        rest = []
        for number, place in stated:
            if number is None:
                rest.append(place)
            elif (first := places.setdefault(number, place)) != place:
                record, trial = self.trials[place]
                if trial == self.trials[first][1]:
                    self._problems.add(record, f"a copy of trial {number} of task {task.key.id}")
                else:
                    rest.append(place)
        free = (number for number in count() if number not in places)
        return places | dict(zip(free, rest, strict=False))


def _settings(stated: Sequence[RunSettings], models: Iterable[str]) -> RunSettings:
    settings = RunSettings()
    for of_file in (_DEFAULTS, *reversed(stated)):
        settings.MergeFrom(of_file)
    settings.agent.ClearField("kind")
    settings.ClearField("judge")
    settings.num_trials, settings.max_concurrency = 1, DIAGNOSED_AT_ONCE
    settings.agent.model.name = _listed(models)
    settings.user.model.name = _listed(of_file.user.model.name for of_file in stated)
    return settings


def _listed(names: Iterable[str]) -> str:
    return shorten(", ".join(dict.fromkeys(filter(None, names))), _LONGEST_LIST)
