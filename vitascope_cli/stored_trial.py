"""Finding the trial that a command names."""

from vitascope._client import Orchestrator
from vitascope._errors import InputError, unknown_name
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
    """`task_id` may be `SUITE/ID`. With no number: the first that failed, or else did not pass."""
    keys = [trial.task async for trial in orchestrator.trials(run) if trial.number == 0]
    named = [key for key in keys if task_id in (key.id, f"{key.suite}/{key.id}")]
    if not named:
        raise InputError(
            f"run {run}: {unknown_name('task', task_id, dict.fromkeys(key.id for key in keys))}"
        )
    if len(chosen := [key for key in named if language in (None, key.language)]) != 1:
        has = " and ".join(map(describe_key, named))
        raise InputError(f"the run has {has}: name it as SUITE/ID, with the right --language")
    listed = orchestrator.trials(run, full=True, task_id=chosen[0].id)
    found = [trial async for trial in listed if trial.task == chosen[0]]
    if number is None:
        return min(found, key=lambda t: (t.verdict != VERDICT_FAILED, t.verdict == VERDICT_PASSED))
    if number >= len(found):
        raise InputError(f"task {task_id} has trials 0 to {len(found) - 1}")
    return found[number]
