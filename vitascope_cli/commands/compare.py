"""`vitascope compare`."""

import click

from orchestrator import comparison
from orchestrator.store import task_id
from vitascope._errors import InputError
from vitascope_cli import access_options, exit_status, options
from vitascope_cli.access_options import Remote
from vitascope_cli.reports.comparability import require_comparable
from vitascope_cli.reports.comparison import Compared, comparison_json, print_comparison
from vitascope_cli.stack import connect
from vitascope_cli.terminal import print_json, say

_STATUS = {
    "pass": exit_status.DONE,
    "fail": exit_status.CHECK_FAILED,
    "inconclusive": exit_status.INCOMPLETE,
}


def _share(_: click.Context, __: click.Parameter, written: str | None) -> float | None:
    if written is None:
        return None
    try:
        share = float(written.removesuffix("%")) / (100 if written.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share < 1:
        raise click.BadParameter("write five points as 0.05 or as 5%")
    return share


@click.command("compare")
@click.argument("base")
@click.argument("candidate")
@click.option(
    "--max-drop",
    callback=_share,
    metavar="SHARE",
    help="Be a gate that allows this drop, such as 0.05 or 5%. Exits 0, 1 or 3.",
)
@click.option("--force", is_flag=True, help="Compare runs that differ in more than the agent.")
@options.as_json
@options.store
@access_options.server
@options.asynchronous
async def command(
    base: str,
    candidate: str,
    max_drop: float | None,
    force: bool,
    as_json: bool,
    store: str,
    server: Remote | None,
) -> int:
    """Pair two runs by task, and say whether CANDIDATE is worse than BASE."""
    async with connect(store, server) as orchestrator:
        first, second = [
            Compared(
                await orchestrator.report(run), [trial async for trial in orchestrator.trials(run)]
            )
            for run in (base, candidate)
        ]
        with_safety = {
            task_id(task.key)
            async for task in orchestrator.tasks(candidate)
            if any(criterion.group == "safety" for criterion in task.criteria.rubric)
        }
    unlike = require_comparable([first.report, second.report], force=force)
    if not (pairs := comparison.pair_up(first.trials, second.trials, with_safety)):
        raise InputError("these runs have no task in common")
    gate = None if max_drop is None else comparison.gate(pairs, max_drop)
    found = comparison_json(first, second, pairs, gate) | {"differences": unlike}
    if as_json:
        print_json(found)
    else:
        if unlike:
            say(f"These runs differ in more than the agent: {', '.join(unlike)}.\n", "yellow")
        print_comparison(found)
    return _STATUS[gate.decision] if gate else exit_status.DONE
