"""Finding the trial that a command names."""

from collections.abc import Sequence

from vitascope._core.errors import InputError, NotFoundError, unknown_name
from vitascope._grpc.orchestrator import Orchestrator
from vitascope._tasks import describe_key
from vitascope.v1.orchestrator_pb2 import Trial
from vitascope.v1.trajectory_pb2 import VERDICT_FAILED, VERDICT_PASSED, Language


async def find_trial(
    orchestrator: Orchestrator,
    run: str,
    task_id: str,
    number: int | None,
    language: Language.ValueType | None,
) -> Trial:
    """`task_id` may be `SUITE/ID`."""
    keys = list(
        {t.task.SerializeToString(): t.task async for t in orchestrator.trials(run)}.values()
    )
    named = [key for key in keys if task_id in (key.id, f"{key.suite}/{key.id}")]
    if not named:
        raise InputError(
            f"run {run}: {unknown_name('task', task_id, dict.fromkeys(key.id for key in keys))}"
        )
    if len(chosen := [key for key in named if language in (None, key.language)]) != 1:
        has = " and ".join(map(describe_key, named))
        raise InputError(f"the run has {has}: name it as SUITE/ID, with the right --language")
    listed = orchestrator.trials(run, full=True, task_id=chosen[0].id)
    return choose_trial([trial async for trial in listed if trial.task == chosen[0]], number)


def choose_trial(trials: Sequence[Trial], number: int | None) -> Trial:
    """Among one task's. With no number: the first that failed, or else did not pass."""
    if number is None:
        return min(trials, key=lambda t: (t.verdict != VERDICT_FAILED, t.verdict == VERDICT_PASSED))
    for trial in trials:  # A replay of a log lacks the numbers that it left out.
        if trial.number == number:
            return trial
    raise NotFoundError(
        f"the task {trials[0].task.id!r} has no trial {number} among its "
        f"trials {trials[0].number} to {trials[-1].number}"
    )
