"""The last lines of a run's output: one failure, and where to see the rest."""

import os
import shlex
import shutil
import sys

import click
from click.core import ParameterSource

from vitascope._client import Orchestrator
from vitascope.v1.orchestrator_pb2 import Report
from vitascope_cli.reports.explanation import print_first_bad_step
from vitascope_cli.terminal import say


async def show_one_failure(orchestrator: Orchestrator, report: Report) -> None:
    run = report.run.name
    examples = (count.example for count in report.causes if count.example.cause.HasField("step"))
    if example := next(examples, None):
        async for trial in orchestrator.trials(run, full=True, task_id=example.task.id):
            if (trial.task, trial.number) == (example.task, example.number):
                print_first_bad_step(trial)
    say(f"\nTo see every trial in a browser: {shlex.join([_program(), 'view', run, *_where()])}")


def _program() -> str:
    """As after `make run`, the command may not be on the PATH."""
    is_off_path = sys.argv[0].endswith("/vitascope") and not shutil.which("vitascope")
    return min(sys.argv[0], os.path.relpath(sys.argv[0]), key=len) if is_off_path else "vitascope"


def _where() -> list[str]:
    context = click.get_current_context()
    for name in ("server", "store"):
        given = context.params[name]
        # A database's URL may hold a password.
        if context.get_parameter_source(name) == ParameterSource.COMMANDLINE:
            return [f"--{name}", "URL" if "@" in given else given]
    return []
