"""Several files as one run, in which no file's trials are mixed with another's."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count

from orchestrator import standing
from orchestrator.importers.log import Episode, Log
from orchestrator.importers.records import Problems, file_stem
from orchestrator.plan import DIAGNOSED_AT_ONCE, Submission, planned_trials, require_within_limit
from vitascope._rpc import MAX_MESSAGE_BYTES
from vitascope._text import shorten
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import Run, RunSettings, Task, Trial

# A run must have limits, though an import never meets them.
_DEFAULTS = RunSettings(max_steps=300, max_errors=10)
# The rest is room for the trial's diagnosis.
_MOST_TRIAL_BYTES = MAX_MESSAGE_BYTES // 2
_LONGEST_LIST = 200


def merge(logs: Sequence[Log], problems: Problems) -> Submission:
    tasks = [_tasks(log, problems) for log in logs]
    _part_clashing_files(logs, tasks)
    submission = Submission(Run(settings=_settings(logs)))
    for log, of_log in zip(logs, tasks, strict=True):
        submission.tasks += of_log.values()
        submission.imported += _trials(log, of_log, problems)
    settings = submission.run.settings
    settings.num_trials = max((trial.number + 1 for trial in submission.imported), default=1)
    return submission


def lacking_trials(
    tasks: Sequence[Task], trials: Iterable[Trial], settings: RunSettings
) -> list[Trial]:
    """The trials that a file planned and does not hold, as invalid ones."""
    require_within_limit(len(tasks) * settings.num_trials)
    held = {(trial.task.id, trial.number) for trial in trials}
    lacking = [t for t in planned_trials(tasks, settings) if (t.task.id, t.number) not in held]
    for trial in lacking:
        standing.set_verdict(
            trial, pb.VERDICT_INVALID, pb.BLAME_INFRA, "the imported file lacks it"
        )
    return lacking


def _tasks(log: Log, problems: Problems) -> dict[str, Task]:
    """By id. The first conversation with an id speaks for its task."""
    tasks = {task.key.id: task for task in log.planned}
    kept = []
    for episode in log.episodes:
        if episode.trial.ByteSize() > _MOST_TRIAL_BYTES:
            limit = f"{_MOST_TRIAL_BYTES // 2**20} MiB"
            problems.add(episode.record, f"the conversation is larger than the limit of {limit}")
        else:
            tasks.setdefault(episode.task.key.id, episode.task)
            kept.append(episode)
    log.episodes = kept
    return tasks


def _part_clashing_files(logs: Sequence[Log], tasks: Sequence[dict[str, Task]]) -> None:
    """The same id in two files may be another task or another agent, so each file gets a suite."""

    def identity(task: Task) -> tuple[str, int, str]:
        # A log's language is only detected, so it does not tell two tasks apart.
        return task.key.suite, task.world.language, task.key.id

    uses = Counter(identity(task) for of_log in tasks for task in of_log.values())
    taken = {suite for suite, _, _ in uses}
    for log, of_log in zip(logs, tasks, strict=True):
        if all(uses[identity(task)] == 1 for task in of_log.values()):
            continue
        stem = file_stem(log.path)
        names = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
        taken.add(suite := next(name for name in names if name not in taken))
        for task in of_log.values():
            task.key.suite = suite


def _trials(log: Log, tasks: dict[str, Task], problems: Problems) -> list[Trial]:
    by_task: dict[str, list[Episode]] = defaultdict(list)
    for episode in log.episodes:
        episode.trial.task.CopyFrom(tasks[episode.task.key.id].key)
        by_task[episode.task.key.id].append(episode)
        spent = episode.trial.usage.agent
        if not (spent.requests or episode.task.HasField("world")):
            spent.unpriced_replies = 1  # What the log does not tell was not free.
    trials: list[Trial] = []
    for episodes in by_task.values():
        numbered = _numbered(episodes, problems)
        # Numbers past the file's plan only give an order, so that they leave no gaps.
        past_plan = [numbered[n] for n in sorted(numbered) if n >= log.settings.num_trials]
        for number, trial in chain(numbered.items(), enumerate(past_plan, log.settings.num_trials)):
            trial.number = number
        trials += numbered.values()
    return trials + lacking_trials(list(tasks.values()), trials, log.settings)


def _numbered(episodes: Sequence[Episode], problems: Problems) -> dict[int, Trial]:
    """A trial keeps its file's number. One with none, or with another's, gets a free one."""
    numbered: dict[int, Trial] = {}
    rest = []
    for episode in episodes:
        if episode.number is None:
            rest.append(episode.trial)
        elif (first := numbered.setdefault(episode.number, episode.trial)) is episode.trial:
            continue
        elif first == episode.trial:
            problems.add(
                episode.record, f"a copy of trial {episode.number} of task {first.task.id}"
            )
        else:
            rest.append(episode.trial)
    free = (number for number in count() if number not in numbered)
    return numbered | dict(zip(free, rest, strict=False))


def _settings(logs: Sequence[Log]) -> RunSettings:
    settings = RunSettings()
    for stated in (_DEFAULTS, *(log.settings for log in reversed(logs))):
        settings.MergeFrom(stated)
    settings.agent.ClearField("kind")
    settings.ClearField("judge")
    settings.max_concurrency = DIAGNOSED_AT_ONCE
    settings.agent.model.name = _listed(
        episode.model or log.settings.agent.model.name for log in logs for episode in log.episodes
    )
    settings.user.model.name = _listed(log.settings.user.model.name for log in logs)
    return settings


def _listed(names: Iterable[str]) -> str:
    return shorten(", ".join(dict.fromkeys(filter(None, names))), _LONGEST_LIST)
