"""`vitascope grade`."""

from typing import Any

import click

from vitascope_cli import options
from vitascope_cli.hosting.stack import Connection
from vitascope_cli.options import access
from vitascope_cli.render import conclude


@click.command("grade", cls=options.AsyncCommand)
@click.argument("run")
@options.models
@options.model("evaluator", "The judge's model.  [default: the run's own]")
@options.evaluation_type
@options.audit_user
@click.option("--only-missing", is_flag=True, help="Keep the verdicts that this judge has given.")
@options.max_concurrency
@options.as_json
@access.connection(works=True)
@options.log_level
async def command(run: str, as_json: bool, connection: Connection, **flags: Any) -> int:
    """Grade a run's stored conversations again. Earlier grades are kept."""
    async with connection.open() as client:
        report = await client.grade(run, **flags)
    advice = "`vitascope grade --only-missing` grades those that have a conversation."
    return conclude(report, as_json=as_json, advice=advice)
