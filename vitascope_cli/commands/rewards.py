"""`vitascope rewards`."""

from pathlib import Path

import click

from vitascope._core import enums
from vitascope._core.errors import InputError
from vitascope._io.certificates import read_certificates
from vitascope._io.replacing import replacing
from vitascope._rewards.weights import default_weights, read_weights
from vitascope._workflows.outputs import require_writable
from vitascope._workflows.rewards import Group, formula_for, groups_of
from vitascope._workflows.rollout_groups import write_groups
from vitascope.v1.reference_pb2 import SPLIT_TRAINING, Split
from vitascope_cli import exit_status, options
from vitascope_cli.hosting.stack import connect
from vitascope_cli.options import access
from vitascope_cli.options.access import Remote
from vitascope_cli.render.rewards import print_rewards, rewards_json
from vitascope_cli.render.terminal import note, print_json
from vitascope_cli.render.wording import plural


@click.command("rewards")
@click.argument("run")
@click.option(
    "--weights",
    multiple=True,
    metavar="NAME=W,...",
    help="Of outcome, rules, or any signal that the run has.  "
    "[default: outcome=1,rules=0.5, or rules=1 if nothing is graded]",
)
@click.option("--output", "-o", type=options.FILE, help="Write the rollout groups as JSON Lines.")
@click.option(
    "--split", type=options.EnumChoice(Split), help="Only this split's groups.  [default: all]"
)
@click.option(
    "--allow-uncalibrated", is_flag=True, help="Let model signals with no certificate reward."
)
@options.certificates
@options.as_json
@options.store
@access.server
@options.asynchronous
async def command(
    run: str,
    weights: tuple[str, ...],
    output: Path | None,
    split: Split.ValueType | None,
    allow_uncalibrated: bool,
    certificates: Path,
    as_json: bool,
    store: str,
    server: Remote | None,
) -> int:
    """Turn a run's stored signals and outcomes into rewards and GRPO advantages."""
    chosen = read_weights(",".join(weights)) if weights else None
    if str(output) == "-":
        raise InputError("--output takes a file, since the summary is printed")
    if output:
        require_writable(output, store)
    async with connect(store, server) as orchestrator:
        report = await orchestrator.report(run)
        counts = report.scores.counts
        formula = formula_for(
            report.run,
            chosen or default_weights(has_outcome=bool(counts.passed + counts.failed)),
            read_certificates(certificates),
            allow_uncalibrated=allow_uncalibrated,
        )
        groups = await groups_of(orchestrator, run, formula, with_conversations=bool(output))
    if split:
        groups = _only(groups, enums.label(Split, split))
    result = rewards_json(report.run, formula, groups)
    if as_json:
        print_json(result)
    else:
        print_rewards(result)
    if left_out := ", ".join(result["uncalibrated_guardrails"]):
        note(
            f"Guardrails left out for want of a certificate: {left_out}. See --allow-uncalibrated."
        )
    if output and result["rewarded"]:
        with replacing(output) as file:
            written = write_groups(file, report.run, formula, groups)
        note(f"Wrote {plural(written, 'group')} to {output}.")
        _warn_of_held_out(groups)
    elif output:
        note(f"No trial has a reward, so {output} was not written.")
    return exit_status.INCOMPLETE if result["no_reward"] else exit_status.DONE


def _only(groups: list[Group], split: str) -> list[Group]:
    if not (kept := [group for group in groups if group.split == split]):
        raise InputError(f"none of the run's tasks or queries is in the {split} split")
    return kept


def _warn_of_held_out(groups: list[Group]) -> None:
    training = enums.label(Split, SPLIT_TRAINING)
    if held_out := sum(group.split != training for group in groups if group.values):
        note(
            f"Warning: it includes {plural(held_out, 'group')} held out for calibration or "
            "evaluation. To train on it, add --split training."
        )
