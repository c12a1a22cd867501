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
    """With no number: the first that failed, or else that did not pass, or else the first."""
    found = [
        t
        async for t in orchestrator.trials(run, full=True, task_id=task_id)
        if language in (None, t.task.language)
    ]
    if not (found and task_id):
        known = dict.fromkeys([trial.task.id async for trial in orchestrator.trials(run)])
        raise InputError(f"run {run}: {unknown_name('task', task_id, known)}")
    if len(tasks := dict.fromkeys(describe_key(trial.task) for trial in found)) > 1:
        raise InputError(f"the run has {' and '.join(tasks)}: choose with --language")
    if number is None:
        return min(found, key=lambda t: (t.verdict != VERDICT_FAILED, t.verdict == VERDICT_PASSED))
    if number >= len(found):
        raise InputError(f"task {task_id} has trials 0 to {len(found) - 1}")
    return found[number]
