"""The last lines of a run's output: one failure, and where to see the rest."""

from vitascope._grpc.orchestrator import Orchestrator
from vitascope.v1.orchestrator_pb2 import Report
from vitascope_cli.render.explanation import print_first_bad_step
from vitascope_cli.render.hints import command_line
from vitascope_cli.render.terminal import say


async def show_one_failure(orchestrator: Orchestrator, report: Report) -> None:
    run = report.run.name
    examples = (count.example for count in report.causes if count.example.cause.HasField("step"))
    if example := next(examples, None):
        async for trial in orchestrator.trials(run, full=True, task_id=example.task.id):
            if (trial.task, trial.number) == (example.task, example.number):
                print_first_bad_step(trial)
    say(f"\nTo see every trial in a browser: {command_line('view', run)}")
