"""`vitascope signals`."""

import json

import click

from judge_service.signals.catalogue import chosen_signals
from judge_service.signals.llm.definition import built_in_files
from vitascope._formats.results.diagnosis_json import signal_json
from vitascope._io.files import read_text
from vitascope.v1.judge_pb2 import SignalChoice
from vitascope_cli import options
from vitascope_cli.render.diagnosis_text import kind_of, place_of
from vitascope_cli.render.terminal import print_json, print_table, say


@click.command("signals")
@click.argument("name", metavar="[ID]", default="all")
@options.as_json
@options.store
def command(name: str, as_json: bool, store: str) -> None:
    """List the signals, or only `rules` or `models`. A model signal's ID prints its file."""
    signals = chosen_signals(SignalChoice(ids=[name]))
    if name != signals[0].id:
        signals.sort(key=lambda signal: (signal.location, signal.concern, signal.kind))
        if as_json:
            return print_json(list(map(signal_json, signals)))
        rows = [(s.id, kind_of(s), place_of(s), s.title) for s in signals]
        return print_table(["Signal", "Kind", "Place", "Finds"], rows, text_columns=4)
    (signal,) = signals
    if as_json:
        definition = json.loads(signal.definition_json or "null")
        return print_json(signal_json(signal) | {"definition": definition})
    if name in built_in_files():
        return click.echo(f"format_version: 1\n{read_text(built_in_files()[name])}", nl=False)
    return say(f"{signal.id} (rule; {place_of(signal)}): {signal.title}\n{signal.description}")
