"""`vitascope labels export`."""

from collections import defaultdict
from pathlib import Path
from random import Random
from typing import get_args

import click

from judge_service.labels.agreement import QUORUM, votes_on
from judge_service.labels.gold import RUBRIC, subject_of, write_gold_labels
from judge_service.labels.sampling import Stratum, criterion_stratum, draw, signal_stratum
from judge_service.labels.sheets.files import gold_file_beside, gold_labels_to_replace, is_free
from judge_service.labels.sheets.summary import SPLITS, by_split
from judge_service.labels.sheets.writing import write_sheet
from judge_service.signals.catalogue import chosen_signals
from vitascope._core.errors import InputError
from vitascope._workflows.outputs import require_writable
from vitascope.v1.diagnosis_pb2 import Signal
from vitascope.v1.judge_pb2 import SignalChoice
from vitascope.v1.reference_pb2 import Reference
from vitascope_cli import options
from vitascope_cli.hosting.stack import connect
from vitascope_cli.options import access
from vitascope_cli.options import signals as signal_options
from vitascope_cli.options.access import Remote
from vitascope_cli.render.terminal import note, print_json, print_table, say
from vitascope_cli.render.wording import plural
from vitascope_cli.run_items import Item, items_of

Strata = dict[Stratum, list[Reference]]


@click.command("export")
@click.argument("run")
@signal_options.signals
@click.option("--rubric", is_flag=True, help="The criteria that a model judges.")
@click.option(
    "--size", type=options.POSITIVE, default=100, show_default=True, help="Items for each signal."
)
@click.option("--seed", type=int, default=0, show_default=True, help="Of the draw.")
@click.option("--output", "-o", type=options.FILE, required=True, help="A .csv or .xlsx file.")
@options.as_json
@options.store
@access.server
@options.asynchronous
async def command(
    run: str,
    choice: SignalChoice,
    rubric: bool,
    size: int,
    seed: int,
    output: Path,
    as_json: bool,
    store: str,
    server: Remote | None,
) -> None:
    """Draw a blind sample of a run as a sheet for labellers."""
    signals = {signal.id: signal for signal in chosen_signals(choice)}
    if not (signals or rubric):
        raise InputError("say what is to be labelled, with --signals or --rubric")
    if output.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"a sheet's name ends in .csv or .xlsx, and {output} does not")
    file = gold_file_beside(output)
    require_writable(output, store)
    require_writable(file, store)
    async with connect(store, server) as orchestrator:
        items = await items_of(orchestrator, run, [*signals.values(), *[RUBRIC] * rubric])

    strata, generator = _stratified(items, signals), Random(seed)
    drawn = {subject: draw(pools, size, generator) for subject, pools in strata.items()}
    # One question at a time is easier on a labeller.
    sample = [item for some in drawn.values() for item in generator.sample(some, len(some))]
    _require_nothing_lost(output, file, sample)
    write_gold_labels(file, sample)
    write_sheet(output, sample)

    for subject in [*signals, *[RUBRIC] * rubric]:
        if subject not in strata:
            note(f"No conversation has anything for {subject}.")
    _show(strata, drawn, output, file, as_json=as_json)


def _stratified(items: list[Item], signals: dict[str, Signal]) -> dict[str, Strata]:
    strata: dict[str, Strata] = defaultdict(lambda: {name: [] for name in get_args(Stratum)})
    for gold, trial in items:
        if gold.signal:
            stratum = signal_stratum(signals[gold.signal], trial)
        else:
            stratum = criterion_stratum(gold.criterion.id, trial)
        strata[subject_of(gold)][stratum].append(gold)
    return dict(sorted(strata.items()))


def _require_nothing_lost(sheet: Path, file: Path, sample: list[Reference]) -> None:
    if not is_free(sheet):
        raise InputError(f"{sheet} exists and is not a blank sheet; choose another --output")
    earlier = gold_labels_to_replace(file)
    if any(votes_on(item) or item.HasField("fails") for item in earlier):
        raise InputError(f"{file} holds labels; choose another --output")
    if {item.id for item in earlier} - {item.id for item in sample}:
        raise InputError(
            f"{file} holds another sample, whose sheets could not be imported without it; "
            "delete it, or choose another --output"
        )


def _show(
    strata: dict[str, Strata],
    drawn: dict[str, list[Reference]],
    sheet: Path,
    file: Path,
    *,
    as_json: bool,
) -> None:
    records, rows = [], []
    for subject, pools in strata.items():
        ids, splits = {item.id for item in drawn[subject]}, by_split(drawn[subject])
        counts = {
            name: {"drawn": sum(item.id in ids for item in pool), "of": len(pool)}
            for name, pool in pools.items()
        }
        records.append({"signal": subject, "items": len(ids), "strata": counts, "splits": splits})
        shares = ("{drawn}/{of}".format_map(count) for count in counts.values())
        rows.append([subject, *shares, *splits.values()])
    if as_json:
        print_json({"sheet": str(sheet), "references": str(file), "signals": records})
        return
    print_table([name.capitalize() for name in ("signal", *get_args(Stratum), *SPLITS)], rows)
    say(f"\nWrote {plural(sum(map(len, drawn.values())), 'item')} to {sheet}.")
    say(f"Give a copy to each of {QUORUM} or more labellers. Keep {file} to yourself.")
    say(f"Then: vitascope labels import ann{sheet.suffix} bo{sheet.suffix} cai{sheet.suffix}")
