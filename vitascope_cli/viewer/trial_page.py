"""One trial, under four tabs."""

from typing import Any
from urllib.parse import quote

from vitascope._core import enums, trial_status
from vitascope._core.errors import NotFoundError
from vitascope._workflows.reading import choose_trial
from vitascope.client import AsyncClient
from vitascope.v1.orchestrator_pb2 import Run, Trial
from vitascope.v1.trajectory_pb2 import VERDICT_PASSED, Grade, Language
from vitascope_cli.viewer.conversation import aligned, shown_steps
from vitascope_cli.viewer.links import Query
from vitascope_cli.viewer.rendering import Page
from vitascope_cli.viewer.state_diff import state_diff
from vitascope_cli.viewer.waterfall import waterfall

TABS = ("conversation", "beside", "timeline", "judge")
_MOST_OTHER_RUNS_SEARCHED = 5


async def trial_page(client: AsyncClient, query: Query) -> Page:
    run = await client.rpc.run(query.required("run"))
    tab = query.choice("tab", TABS) or TABS[0]
    siblings = await _trials_of_task(client, run.name, query)
    trial = await client.rpc.in_full(run.name, choose_trial(siblings, query.number("number")))
    grade = _grade_of(run, trial)
    steps = shown_steps(trial, grade)
    values: dict[str, Any] = {
        "run": run,
        "trial": trial,
        "grade": grade,
        "siblings": siblings,
        "tabs": TABS,
        "tab": tab,
        "steps": steps,
        "findings": [finding for step in steps for finding in step.findings],
        "signals": {signal.id: signal for signal in run.signals},
        "quoted_trace_id": quote(trial.trace_id, safe=""),
    }
    if tab == "conversation":
        values["edits"] = state_diff(trial.trajectory)
    elif tab == "timeline":
        values["waterfall"] = waterfall(trial)
    elif tab == "beside":
        values["beside"] = await _beside(client, run, trial, query["against"])
        if values["beside"]:
            other_run, other = values["beside"]
            values["rows"] = aligned(steps, shown_steps(other, _grade_of(other_run, other)))
    return Page(f"trial_{tab}", values)


async def _trials_of_task(client: AsyncClient, run: str, query: Query) -> list[Trial]:
    """List the trials of the first task that fits. A link may leave out suite and language."""
    task_id = query.required("task")
    trials = [
        trial
        async for trial in client.rpc.trials(run, task_id=task_id)
        if query["suite"] in ("", trial.task.suite)
        and query["language"] in ("", enums.label(Language, trial.task.language))
    ]
    if not trials:
        raise NotFoundError(f"the run {run!r} has no task {task_id!r}")
    return [trial for trial in trials if trial.task == trials[0].task]


def _grade_of(run: Run, trial: Trial) -> Grade:
    if trial_status.has_result(trial) or trial_status.user_strayed(trial):
        return trial_status.grade_behind(run, trial.grades) or Grade()
    # An earlier verdict would explain the wrong thing.
    return next((grade for grade in trial.grades[-1:] if grade.verdict == trial.verdict), Grade())


async def _beside(
    client: AsyncClient, run: Run, trial: Trial, against: str
) -> tuple[Run, Trial] | None:
    """Find a passing trial in the run `against`, in this one, or in a recent one of its tasks."""
    runs = (await client.runs())[::-1]
    alike = [r for r in runs if r.fingerprints.tasks == run.fingerprints.tasks and r != run]
    named = [r for r in runs if r.name == against]
    for source in [*named, run, *alike[:_MOST_OTHER_RUNS_SEARCHED]]:
        but = trial.number if source.name == run.name else None
        trials = [t async for t in client.rpc.trials(source.name, task_id=trial.task.id)]
        own = (t for t in trials if t.task == trial.task and t.number != but)
        if passing := next((t for t in own if t.verdict == VERDICT_PASSED and t.attempts), None):
            return source, await client.rpc.in_full(source.name, passing)
    return None
