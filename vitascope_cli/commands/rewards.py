"""`vitascope rewards`."""

from typing import Any

import click

from vitascope._core.errors import InputError
from vitascope.v1.reference_pb2 import Split
from vitascope_cli import exit_status, options
from vitascope_cli.hosting.stack import Connection
from vitascope_cli.options import access
from vitascope_cli.render.rewards import print_rewards
from vitascope_cli.render.terminal import print_json


@click.command("rewards", cls=options.AsyncCommand)
@click.argument("run")
@click.option(
    "--weights",
    multiple=True,
    metavar="NAME=W,...",
    help="The weights of outcome, rules, or any signal that the run has.  "
    "[default: outcome=1,rules=0.5, or rules=1 if nothing is graded]",
)
@click.option("--output", "-o", type=options.FILE, help="Write the rollout groups as JSON Lines.")
@click.option(
    "--split", type=options.labels(Split), help="Only this split's groups.  [default: all]"
)
@click.option(
    "--allow-uncalibrated", is_flag=True, help="Let model signals with no certificate reward."
)
@options.certificates
@options.as_json
@access.connection()
async def command(
    run: str, weights: tuple[str, ...], as_json: bool, connection: Connection, **flags: Any
) -> int:
    """Turn a run's stored signals and outcomes into rewards and GRPO advantages."""
    if str(flags["output"]) == "-":
        raise InputError("--output takes a file, since the summary is printed")
    async with connection.open() as client:
        rewards = await client.rewards(run, weights=",".join(weights) if weights else None, **flags)
    (print_json if as_json else print_rewards)(vars(rewards))
    return exit_status.INCOMPLETE if rewards.no_reward else exit_status.DONE
