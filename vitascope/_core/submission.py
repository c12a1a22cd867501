"""What is submitted to start a run, and the trials that it plans."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from vitascope._core.errors import InputError
from vitascope.v1.orchestrator_pb2 import TRIAL_STAGE_PLANNED, Run, RunSettings, Task, Trial

MOST_TRIALS = 2_000_000
# For an imported run, which no flag gives a concurrency.
DIAGNOSED_AT_ONCE = 16
_LARGEST_TRIAL_SEED = 1_000_000


@dataclass
class Submission:
    """What `StartRun` is sent. Its sequences may be too large to make lists of."""

    run: Run
    tasks: Sequence[Task] = ()
    imported: Sequence[Trial] = ()


def require_within_limit(trials: int) -> None:
    if trials > MOST_TRIALS:
        raise InputError(f"a run is limited to {MOST_TRIALS:,} trials")


def planned_trials(tasks: Sequence[Task], settings: RunSettings, first: int = 0) -> Iterator[Trial]:
    """Plan each task's trials, from the number `first`.

    The seeds are VitaBench's, and more trials leave the earlier seeds as they were.
    """
    generator = random.Random(settings.seed)
    seeds = [generator.randint(0, _LARGEST_TRIAL_SEED) for _ in range(settings.num_trials)]
    for task in tasks:
        groups = {log.number: log.group for log in task.logs}
        for number in groups or range(settings.num_trials):
            if number < first:
                continue
            seed = task.replay.seed if task.HasField("replay") and number == 0 else seeds[number]
            group = groups.get(number, "")
            yield Trial(
                task=task.key, number=number, seed=seed, group=group, stage=TRIAL_STAGE_PLANNED
            )
