"""What a new or resumed run will do, checked before anything is stored or paid for."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from vitascope._core import trial_status
from vitascope._core.agent_version import require_version_text
from vitascope._core.criteria import needs_model, require_gradable
from vitascope._core.errors import InputError, PreconditionError, TaskError
from vitascope._core.task_keys import TaskId, task_id
from vitascope._core.usage import ROLES, all_roles
from vitascope._io.spool import Spool
from vitascope._tasks import describe_key, require_distinct
from vitascope._tasks.places import located
from vitascope.v1.judge_pb2 import JudgeConfig
from vitascope.v1.orchestrator_pb2 import (
    RUN_KIND_IMPORTED,
    RUN_KIND_REPLAYED,
    RUN_KIND_SIMULATED,
    TRIAL_STAGE_MISSING,
    TRIAL_STAGE_PLANNED,
    Fingerprints,
    Run,
    RunKind,
    RunSettings,
    Task,
    Trial,
)
from vitascope.v1.trajectory_pb2 import (
    EVALUATION_TYPE_STATE,
    TERMINATION_INTERRUPTED,
    RoleUsage,
    Verdict,
)

MOST_TRIALS = 2_000_000
# For an imported run, which no flag gives a concurrency.
DIAGNOSED_AT_ONCE = 16
_LONGEST_NAME = 200
_POSITIVE = ("num_trials", "max_steps", "max_errors", "max_concurrency")
_LARGEST_TRIAL_SEED = 1_000_000


@dataclass
class Submission:
    """What `StartRun` was sent. Its sequences may be spools, too large to make lists of."""

    run: Run
    tasks: Sequence[Task] = ()
    imported: Sequence[Trial] = ()

    def check(self) -> None:
        name, settings = self.run.name, self.run.settings
        if not (name.strip() and name.isprintable() and len(name) <= _LONGEST_NAME):
            raise InputError(f"a run needs a name of 1 to {_LONGEST_NAME} printable characters")
        for setting in _POSITIVE:
            if not getattr(settings, setting):
                raise InputError(f"{setting} must be positive")
        if not 0 <= settings.agent.timeout_seconds < 10**6:
            raise InputError("the agent's time-out must be a number of seconds")
        require_version_text(settings.agent.version)
        require_dollars(settings.max_cost_usd)
        if not self.tasks:
            raise InputError("a run needs at least one task")
        planned = sum(len(task.logs) or settings.num_trials for task in self.tasks)
        require_within_limit(planned if settings.agent.kind else len(self.imported))
        require_distinct(self.tasks)
        for task in self.tasks:
            numbers = {log.number for log in task.logs if log.number < settings.num_trials}
            if len(numbers) < len(task.logs):
                raise InputError(
                    f"the logs of task {describe_key(task.key)} need distinct numbers below "
                    "num_trials"
                )
        if settings.judge.evaluation_type:
            require_criteria(self.tasks, settings.judge)
        require_user_to_audit(settings)

    def trials(self) -> Sequence[Trial]:
        """Every planned trial, with the imported ones in their places."""
        places = {(task_id(t.task), t.number): place for place, t in enumerate(self.imported)}
        if len(places) < len(self.imported):
            raise InputError("the same trial of a task is imported twice")
        trials: Spool[Trial] = Spool()
        for planned in self._planned(Counter(task for task, _ in places)):
            place = places.pop((task_id(planned.task), planned.number), None)
            trials.append(planned if place is None else _as_imported(self.imported[place]))
        if stray := next(map(self.imported.__getitem__, places.values()), None):
            raise InputError(
                f"trial {stray.number} of task {describe_key(stray.task)} is not planned"
            )
        if not self.run.settings.agent.kind and len(trials) > len(self.imported):
            raise InputError("a run needs an agent, unless all its trials are imported")
        return trials

    def _planned(self, held: Counter[TaskId]) -> Iterator[Trial]:
        """With no agent to play more, a task has as many trials as were imported for it."""
        settings = self.run.settings
        if settings.agent.kind:
            return planned_trials(self.tasks, settings)
        return (
            Trial(task=task.key, number=number)
            for task in self.tasks
            for number in range(min(held[task_id(task.key)] or 1, settings.num_trials))
        )


def kind_of(submission: Submission) -> RunKind.ValueType:
    """Decide the kind of a run from what was submitted."""
    settings = submission.run.settings
    if not settings.agent.kind:
        return RUN_KIND_IMPORTED
    from_a_step = submission.tasks and submission.tasks[0].HasField("replay")
    return RUN_KIND_REPLAYED if settings.replay_of or from_a_step else RUN_KIND_SIMULATED


def _as_imported(trial: Trial) -> Trial:
    if trial.verdict not in Verdict.values():
        raise InputError(f"a trial of task {describe_key(trial.task)} has an unknown verdict")
    trial.imported, trial.attempts = True, int(trial.HasField("trajectory"))
    trial.termination = trial.trajectory.termination
    is_whole = trial.attempts and trial.termination != TERMINATION_INTERRUPTED
    trial.stage = trial_status.stage_with_conversation(trial) if is_whole else TRIAL_STAGE_MISSING
    trial_status.note_effort(trial, trial.trajectory.steps)
    return trial


def require_within_limit(trials: int) -> None:
    if trials > MOST_TRIALS:
        raise InputError(f"a run is limited to {MOST_TRIALS:,} trials")


def planned_trials(tasks: Sequence[Task], settings: RunSettings, first: int = 0) -> Iterator[Trial]:
    """The seeds are VitaBench's, and more trials leave the earlier seeds as they were."""
    generator = random.Random(settings.seed)
    seeds = [generator.randint(0, _LARGEST_TRIAL_SEED) for _ in range(settings.num_trials)]
    for task in tasks:
        for log in (log for log in task.logs if log.number >= first):
            yield Trial(
                task=task.key,
                number=log.number,
                seed=seeds[log.number],
                group=log.group,
                stage=TRIAL_STAGE_PLANNED,
            )
        for number in () if task.logs else range(first, settings.num_trials):
            seed = task.replay.seed if task.HasField("replay") and number == 0 else seeds[number]
            yield Trial(task=task.key, number=number, seed=seed, stage=TRIAL_STAGE_PLANNED)


def require_criteria(tasks: Sequence[Task], judge: JudgeConfig) -> None:
    for task in tasks:
        if not (task.HasField("world") or task.HasField("criteria")):
            raise InputError(
                f"task {describe_key(task.key)} is an imported log, with no criteria to grade "
                "against; `vitascope diagnose` runs signals on it"
            )
        try:
            require_gradable(task.criteria, judge.evaluation_type)
        except TaskError as error:
            raise located(task, error) from None


def require_model_if_needed(tasks: Sequence[Task], judge: JudgeConfig) -> None:
    """Grading again without one would only take away the verdicts that there are."""
    has_judge = judge.model.name or judge.evaluation_type == EVALUATION_TYPE_STATE
    if not has_judge and any(needs_model(task.criteria) for task in tasks):
        raise InputError("some criteria have no check, so grading needs --evaluator-llm")


def require_user_to_audit(settings: RunSettings) -> None:
    if settings.judge.audit_user and settings.user.kind == "scripted":
        raise InputError("--audit-user is for a user that a model plays, and this one is scripted")


def require_prices(settings: RunSettings, probes: RoleUsage) -> None:
    """A limit on cost would never be reached by a model that counts as free."""
    unpriced = [role for role in ROLES if getattr(probes, role).unpriced_replies]
    if settings.max_cost_usd and unpriced:
        raise no_price(unpriced)


def no_price(roles: Sequence[str]) -> InputError:
    return InputError(
        f"--max-cost needs a price for the model of the {' and the '.join(roles)}: "
        "give it cost_1m_token_dollar in the models file"
    )


def require_known_cost(run: Run, trials: Sequence[Trial]) -> None:
    """The limit covers what the run has spent already. An imported trial was paid for elsewhere."""
    usages = (trial.usage for trial in trials if trial.attempts and not trial.imported)
    if any(all_roles(usage).unpriced_replies for usage in usages):
        raise PreconditionError(
            f"--max-cost cannot be enforced, since what the run {run.name!r} has cost so far is "
            "unknown. Resume it with no limit, or choose another name"
        )


def require_dollars(limit: float) -> None:
    if not 0 <= limit < math.inf:
        raise InputError("the cost limit must be a number of dollars")


def differences(was: Fingerprints, now: Fingerprints) -> list[str]:
    parts = (part.name for part in was.DESCRIPTOR.fields)
    return [name.replace("_", " ") for name in parts if getattr(was, name) != getattr(now, name)]
