"""`vitascope labels teach`."""

from collections import Counter
from pathlib import Path
from random import Random

import anyio
import click

from judge_service.labels.cache import AnswerCache
from judge_service.labels.gold import write_gold_labels
from judge_service.labels.sampling import draw
from judge_service.labels.teachers import labelled
from judge_service.progress import map_concurrently
from judge_service.signals.catalogue import chosen_signals
from vitascope._core.errors import InputError
from vitascope._formats.results.report_json import usage_json
from vitascope._workflows.outputs import require_writable
from vitascope.v1.diagnosis_pb2 import SIGNAL_KIND_MODEL
from vitascope.v1.judge_pb2 import SignalChoice
from vitascope.v1.reference_pb2 import Reference
from vitascope.v1.trajectory_pb2 import Usage
from vitascope_cli import judging, options
from vitascope_cli.hosting.stack import connect
from vitascope_cli.options import access
from vitascope_cli.options import signals as signal_options
from vitascope_cli.options.access import Remote
from vitascope_cli.render.stages import Stages
from vitascope_cli.render.terminal import print_json, say
from vitascope_cli.render.wording import dollars, plural
from vitascope_cli.run_items import items_of


@click.command("teach")
@click.argument("run")
@signal_options.signals
@judging.teacher_names
@click.option("--output", type=options.FILE, required=True, help="The new references file.")
@click.option("--size", type=options.POSITIVE, help="Items for each signal.  [default: all]")
@click.option("--seed", type=int, default=0, show_default=True, help="Of the sample.")
@options.models
@judging.max_concurrency
@options.as_json
@options.store
@access.server
@options.log_level
def command(
    run: str,
    choice: SignalChoice,
    teacher_names: tuple[str, ...],
    output: Path,
    size: int | None,
    seed: int,
    models: Path | None,
    max_concurrency: int,
    as_json: bool,
    store: str,
    server: Remote | None,
) -> None:
    """Have three or more models label a run's conversations, and keep what they all agree on."""
    signals = {signal.id: signal for signal in chosen_signals(choice)}
    if not signals or any(signal.kind != SIGNAL_KIND_MODEL for signal in signals.values()):
        raise InputError("--signals should name the model signals that the teachers are to judge")
    require_writable(output, store)
    if output.is_file():
        raise InputError(f"{output} exists, and may hold labels; choose another --output")

    async def teach(cache: AnswerCache, stages: Stages) -> tuple[list[Reference], int, Usage]:
        async with connect(store, server) as orchestrator:
            found = await items_of(orchestrator, run, list(signals.values()))
        items = _sample([item.gold for item in found], size, seed)
        async with judging.teachers(models, teacher_names, cache) as teachers:

            async def label(item: Reference) -> Reference:
                votes = await teachers.poll(signals[item.signal], item)
                return labelled(item, votes, needed=len(teachers.models))

            stage = "Asking the teachers"
            done = await map_concurrently(
                items, label, at_once=max_concurrency, progress=stages, stage=stage
            )
        return done, len(teachers.models), teachers.usage

    with judging.journal_beside(store) as cache, Stages().shown() as stages:
        items, teachers, usage = anyio.run(teach, cache, stages)
    counts = Counter(_standing(item, teachers) for item in items)
    if kept := [item for item in items if item.HasField("fails")]:
        write_gold_labels(output, kept)
    if as_json:
        tally = {name: counts[name] for name in ("failing", "passing", "disagreed", "unreadable")}
        print_json({"items": len(items), **tally, "usage": usage_json(usage)})
    else:
        say(
            f"The teachers agreed on {len(kept):,} of {plural(len(items), 'item')}: "
            f"{counts['failing']:,} fail and {counts['passing']:,} pass. Left out: "
            f"{counts['disagreed']:,} that they disagreed on, and {counts['unreadable']:,} with "
            f"an unreadable reply. Cost {dollars(usage)}."
        )
    if not kept:
        raise InputError(f"the teachers agreed on nothing, so {output} was not written")


def _sample(items: list[Reference], size: int | None, seed: int) -> list[Reference]:
    chance, names = Random(seed), sorted({item.signal for item in items})
    pools = [[item for item in items if item.signal == name] for name in names]
    return [item for pool in pools for item in draw({"unjudged": pool}, size or len(pool), chance)]


def _standing(item: Reference, teachers: int) -> str:
    if item.HasField("fails"):
        return "failing" if item.fails else "passing"
    return "disagreed" if len(item.labels) == teachers else "unreadable"
