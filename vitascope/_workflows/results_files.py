"""Starts a run from a VitaBench results file. Its reader is imported late, since that is slow."""

from collections.abc import Sequence
from pathlib import Path

from vitascope._analysis.comparability import require_same_as_saved
from vitascope._core import trial_status
from vitascope._core.submission import Submission
from vitascope._tasks import select_tasks
from vitascope.v1.trajectory_pb2 import VERDICT_UNGRADED, Language


def to_grade_again(
    file: Path, language: Language.ValueType | None, encoding: str, run_again: Sequence[str]
) -> Submission:
    """The file's trials without their verdicts, less those of the tasks in `run_again`."""
    from vitascope._formats.vitabench.reader import as_import, read_results

    submission = read_results(file, language, encoding)
    for trial in submission.imported:
        trial_status.set_verdict(trial, VERDICT_UNGRADED)
    agent_kind = submission.run.settings.agent.kind
    as_import(submission)
    if run_again:
        again = {task.key.id for task in select_tasks([*submission.tasks], run_again)}
        submission.imported = [t for t in submission.imported if t.task.id not in again]
        submission.run.settings.agent.kind = agent_kind
    return submission


def require_exportable(submission: Submission) -> None:
    from vitascope._formats.vitabench.writer import require_unique_ids

    require_unique_ids(submission.tasks)


def resume_from(file: Path, submission: Submission) -> None:
    """Add the trials that the file holds, if it exists and is of this run."""
    from vitascope._formats.vitabench.reader import read_results

    if not file.exists():
        return
    saved = read_results(file)
    require_same_as_saved(file, saved, submission)
    keys = {task.key.id: task.key for task in submission.tasks}
    for trial in saved.imported:
        trial.task.CopyFrom(keys[trial.task.id])
        if saved.run.settings.judge != submission.run.settings.judge:
            trial_status.set_verdict(trial, VERDICT_UNGRADED)
    submission.imported = saved.imported
