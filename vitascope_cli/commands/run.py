"""`vitascope run`. Its flags have the names and meanings of `vita run`'s."""

from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

import click

from vitascope._core.errors import VitascopeError
from vitascope._formats.results.report_json import run_json
from vitascope._grpc.agent_access import AgentAccess
from vitascope._llm import ModelCatalog
from vitascope._tasks.published import SETS
from vitascope._workflows.starting import RunFlags, trials_to_resume_from
from vitascope_cli import exit_status, options
from vitascope_cli.hosting.stack import Startup, connect
from vitascope_cli.options import access as access_options
from vitascope_cli.options import agent
from vitascope_cli.options.access import Remote
from vitascope_cli.render import conclude
from vitascope_cli.render.one_failure import show_one_failure
from vitascope_cli.render.progress import (
    RunStoppedError,
    follow,
    how_to_resume,
    how_to_return,
    resumable,
)
from vitascope_cli.render.terminal import note, print_json


class _RunCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`--task-ids A B` takes every word up to the next flag, which click cannot declare."""
        spread: list[str] = []
        for word in args:
            if spread[-2:-1] == ["--task-ids"] and not (
                word.startswith("-") or Path(word).is_file()
            ):
                spread.append("--task-ids")
            spread.append(word)
        return super().parse_args(ctx, spread)


def _ids(_: click.Context, __: click.Parameter, words: tuple[str, ...]) -> list[str]:
    return [task_id for word in words for task_id in word.split(",")]


@click.command("run", cls=_RunCommand, context_settings={"show_default": True})
@options.task_paths
@click.option("--name", metavar="RUN", help="The run's name. The same name resumes it.")
@options.models
@options.model("agent", "The agent's model: a name in the models file, or PROVIDER/MODEL.")
@options.model("user", "The simulated user's model.")
@options.model("evaluator", "The judge's model.")
@options.evaluation_type
@options.audit_user
@click.option(
    "--agent", help="grpc://HOST:PORT, llm_agent, llm_solo_agent or example.  [default: llm_agent]"
)
@click.option(
    "--user", help="user_simulator, dummy_user or scripted.  [default: scripted with no --user-llm]"
)
@agent.version
@agent.timeout
@click.option("--enable-think", is_flag=True, help="Let the agent's model reason.")
@click.option(
    "--num-trials", type=options.POSITIVE, metavar="N", default=1, help="Trials of each task."
)
@click.option(
    "--max-concurrency", type=options.POSITIVE, metavar="N", default=1, help="Trials at once."
)
@click.option(
    "--max-cost",
    type=click.FloatRange(0, min_open=True),
    metavar="USD",
    help="Send no model request once the whole run has cost this much.",
)
@click.option(
    "--max-steps", type=options.POSITIVE, metavar="N", default=300, help="Steps in a trial."
)
@click.option(
    "--max-errors", type=options.POSITIVE, metavar="N", default=10, help="Tool errors in a trial."
)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    metavar="N",
    default=300,
    help="Seeds the trials' seeds.",
)
@options.domain
@options.domain_files
@options.tool_timeout
@options.language
@options.encoding
@click.option("--task-set-name", type=click.Choice(SETS), help="Run only this set.")
@click.option("--task-ids", multiple=True, callback=_ids, metavar="ID...", help="Run only these.")
@click.option("--num-tasks", type=options.POSITIVE, metavar="N", help="Run only the first N.")
@click.option(
    "--save-to", type=options.FILE, help="Also write VitaBench results, under data/simulations."
)
@click.option("--csv-output", type=options.FILE, help="Add a row for this run to a CSV file.")
@click.option("--re-evaluate-file", type=options.FILE, help="Judge a VitaBench results file again.")
@click.option("--re-run", is_flag=True, help="With that file, play --task-ids again first.")
@click.option("--detach", is_flag=True, help="With --server: return once the run has started.")
@options.as_json
@options.store
@access_options.server
@options.log_level
@agent.agent_access
@options.asynchronous
async def command(
    models: Path | None,
    domain_files: tuple[Path, ...],
    tool_timeout: float,
    access: AgentAccess,
    csv_output: Path | None,
    detach: bool,
    as_json: bool,
    store: str,
    server: Remote | None,
    **rest: Any,
) -> int:
    """Run TASKS, which are task files or folders, against an agent. The default is `starter`."""
    flags = RunFlags(**rest)
    submission, results = flags.submission(), flags.results_file
    name, settings = submission.run.name, submission.run.settings
    if detach and (not server or results or csv_output):
        raise click.UsageError("--detach goes with --server, and with no --save-to or --csv-output")
    catalog = ModelCatalog(None if server else models)
    catalog.allow(settings.agent.model.name, settings.user.model.name, settings.judge.model.name)
    if results or csv_output:
        from vitascope._workflows.run_outputs import RunOutputs

        outputs = RunOutputs(results, csv_output, submission.tasks)
        outputs.require_possible(store)
    startup = Startup(catalog, domain_files, access, tool_timeout=tool_timeout)
    async with resumable(name), connect(store, server, startup) as orchestrator:
        if results and results.exists() and not flags.re_evaluate_file:
            submission.imported = trials_to_resume_from(results, submission)
        started = await orchestrator.start(submission.run, submission.tasks, submission.imported)
        note(f"{'Resuming' if started.resumed else 'Started'} the run {name}.")
        if flags.lacks_judge(submission.tasks):
            note("With no --evaluator-llm, trials whose criteria lack checks stay ungraded.")
        if detach:
            note(f"With the same --server, {how_to_return(name)}.")
            if as_json:
                print_json(run_json(started.run))
            return exit_status.DONE
        advice, stopped = f"To try them again, {how_to_resume(name)}", None
        try:
            await follow(orchestrator, name, is_ours=not server)
        except RunStoppedError as error:
            advice, stopped = f"Once the error below is mended, {how_to_resume(name)}", error
        # What stopped the run may well stop these too, and it is the error to show.
        with suppress(VitascopeError) if stopped else nullcontext():
            report = await orchestrator.report(name)
            status = conclude(report, as_json=as_json, advice=advice)
            if not as_json:
                await show_one_failure(orchestrator, report)
            if results or csv_output:
                lacks_some = bool(status or report.trials_with_straying_user)
                is_kept = lacks_some and bool(flags.re_evaluate_file)
                await outputs.write(orchestrator, report, keep_old_results=is_kept)
    if stopped:
        raise stopped
    return status
