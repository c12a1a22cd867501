"""`vitascope labels plant`."""

from pathlib import Path

import click

from judge_service.labels.gold import write_gold_labels
from judge_service.labels.injection import is_clean, require_injector, with_injected_faults
from judge_service.labels.injectors import INJECTORS
from judge_service.labels.sheets.files import gold_labels_to_replace
from judge_service.labels.sheets.summary import SPLITS, by_split
from judge_service.signals.catalogue import chosen_signals
from vitascope._core.errors import InputError
from vitascope._workflows.outputs import require_writable
from vitascope.v1.judge_pb2 import SignalChoice
from vitascope.v1.reference_pb2 import ORIGIN_PLANTED
from vitascope_cli import options
from vitascope_cli.hosting.stack import connect
from vitascope_cli.options import access
from vitascope_cli.options import signals as signal_options
from vitascope_cli.options.access import Remote
from vitascope_cli.render.terminal import print_json, print_table, say
from vitascope_cli.render.wording import plural
from vitascope_cli.run_items import items_of


@click.command("plant")
@click.argument("run")
@signal_options.signals
@click.option("--seed", type=int, default=0, show_default=True, help="Of the places and wordings.")
@click.option("--output", "-o", type=options.FILE, required=True, help="The references file.")
@options.as_json
@options.store
@access.server
@options.asynchronous
async def command(
    run: str,
    choice: SignalChoice,
    seed: int,
    output: Path,
    as_json: bool,
    store: str,
    server: Remote | None,
) -> None:
    """Make references by putting faults into a run's clean conversations.

    Without --signals, it plants for every signal that it can.
    """
    signals = chosen_signals(choice if choice.ListFields() else SignalChoice(ids=INJECTORS))
    for signal in signals:
        require_injector(signal)
    require_writable(output, store)
    for item in gold_labels_to_replace(output):
        if item.origin != ORIGIN_PLANTED or len(item.labels) > 1 or item.abstentions:
            raise InputError(f"{output} holds more than planted faults; choose another --output")
    async with connect(store, server) as orchestrator:
        items = await items_of(orchestrator, run, signals)

    gold_labels, records, rows = [], [], []
    for signal in signals:
        clean = [r for r, trial in items if r.signal == signal.id and is_clean(trial, signal.id)]
        gold_labels += (made := [*with_injected_faults(signal, clean, seed)])
        pairs, splits = len(made) // 2, by_split(made)
        records.append({"signal": signal.id, "clean": len(clean), "pairs": pairs, "splits": splits})
        rows.append([signal.id, len(clean), pairs, *splits.values()])
    if not any(record["clean"] for record in records):
        raise InputError(f"the run {run} has no conversation that passed, or is ungraded and clean")
    if not gold_labels:
        raise InputError(f"no clean conversation of the run {run} has a place for such a fault")
    write_gold_labels(output, gold_labels)
    if as_json:
        print_json({"references": str(output), "signals": records})
    else:
        print_table(["Signal", "Clean", "Pairs", *map(str.capitalize, SPLITS)], rows)
        say(f"\nWrote {plural(len(gold_labels), 'reference')} to {output}.")
        if bare := [str(record["signal"]) for record in records if not record["pairs"]]:
            say(f"No clean conversation has a place for a fault of {', '.join(bare)}.")
