"""`vitascope grade`."""

from pathlib import Path

import click

from vitascope._llm import ModelCatalog
from vitascope._workflows.settings import judge_config
from vitascope.v1.orchestrator_pb2 import GradeRunRequest
from vitascope.v1.trajectory_pb2 import EvaluationType, Sampling
from vitascope_cli import options
from vitascope_cli.hosting.stack import Startup, connect
from vitascope_cli.options import access
from vitascope_cli.options.access import Remote
from vitascope_cli.render import conclude
from vitascope_cli.render.progress import follow


@click.command("grade")
@click.argument("run")
@options.models
@options.model("evaluator", "The judge's model.  [default: the run's own]")
@options.evaluation_type
@options.audit_user
@click.option("--only-missing", is_flag=True, help="Keep the verdicts that this judge has given.")
@click.option(
    "--max-concurrency", type=options.POSITIVE, help="Trials at once.  [default: the run's own]"
)
@options.as_json
@options.store
@access.server
@options.log_level
@options.asynchronous
async def command(
    run: str,
    models: Path | None,
    evaluator_llm: str | None,
    evaluator_llm_args: Sampling | None,
    evaluation_type: EvaluationType.ValueType | None,
    audit_user: bool | None,
    only_missing: bool,
    max_concurrency: int | None,
    as_json: bool,
    store: str,
    server: Remote | None,
) -> int:
    """Grade a run's stored conversations again. Earlier grades are kept."""
    catalog = ModelCatalog(None if server else models)
    async with connect(store, server, Startup(catalog)) as orchestrator:
        before = (await orchestrator.run(run)).settings
        judge = judge_config(
            evaluation_type,
            evaluator_llm,
            evaluator_llm_args,
            before.judge,
            audit_user=audit_user,
            user_kind=before.user.kind,
        )
        catalog.allow(judge.model.name)
        await orchestrator.grade(
            GradeRunRequest(
                run=run,
                judge=judge,
                max_concurrency=max_concurrency or 0,
                only_missing=only_missing,
            )
        )
        await follow(orchestrator, run, is_ours=not server)
        report = await orchestrator.report(run)
    advice = "`vitascope grade --only-missing` grades those that have a conversation."
    return conclude(report, as_json=as_json, advice=advice)
