"""`vitascope calibrate`."""

from typing import Any

import click

from judge_service import api
from vitascope_cli import exit_status, options
from vitascope_cli.options import signals
from vitascope_cli.render.calibration import print_calibration
from vitascope_cli.render.stages import showing_stages
from vitascope_cli.render.terminal import note, print_json

_STATUSES = {"fail": exit_status.CHECK_FAILED, "inconclusive": exit_status.INCOMPLETE}


@click.command("calibrate")
@click.argument("references", type=options.FILE, nargs=-1, required=True)
@signals.signals
@options.models
@options.model("evaluator", "The judge to measure.")
@signals.routes
@click.option(
    "--interface",
    "interfaces",
    multiple=True,
    type=click.Choice(["direct", "static", "curated", "atlas", "all"]),
    default=["atlas"],
    help="The prompt variant, for signals. May be repeated.  [default: atlas]",
)
@click.option(
    "--evaluation-type",
    "evaluation_types",
    multiple=True,
    type=click.Choice(["trajectory", "trajectory_full_traj_rubric"]),
    default=["trajectory"],
    help="For the rubric judge. May be repeated.  [default: trajectory]",
)
@click.option(
    "--split",
    "splits",
    multiple=True,
    type=click.Choice(["training", "calibration", "evaluation"]),
    help="May be repeated. Only `evaluation` certifies.  [default: calibration and evaluation]",
)
@click.option(
    "--tau",
    type=click.FloatRange(0, 1, min_open=True),
    default=0.9,
    show_default=True,
    help="The F1 that earns a certificate.",
)
@options.certificates
@signals.items_at_once
@options.as_json
@options.store
@options.log_level
def command(as_json: bool, **flags: Any) -> int:
    """Measure a judge against gold labels, and certify it if it passes on the held-out ones.

    With no --signals, everything that the files are about is measured, the rubric judge too.
    `--signals rubric` measures that alone.
    """
    with showing_stages() as progress:
        result = api.calibrate(progress=progress, warn=note, **flags)
    (print_json if as_json else print_calibration)(result)
    return _STATUSES.get(result["decision"] or "", exit_status.DONE)
