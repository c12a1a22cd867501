"""`vitascope signals`."""

import json
from pathlib import Path

import click

from judge_service import api
from vitascope._formats.results.diagnosis_json import signal_json
from vitascope._io.files import read_text
from vitascope.v1.judge_pb2 import SignalChoice
from vitascope_cli import options
from vitascope_cli.render.diagnosis_text import kind_of, place_of
from vitascope_cli.render.terminal import keep_stdout_for_results, print_json, print_table, say


@click.command("signals")
@click.argument("name", metavar="[ID|FILE]", default="all")
@options.as_json
@options.store
def command(name: str, as_json: bool, store: str) -> None:
    """List the signals, or only `rules`, `models` or the rules in a Python FILE.

    A model signal's ID prints its file.
    """
    if name.endswith(".py"):
        keep_stdout_for_results()
        signals = [rule.signal for rule in api.load_rules([Path(name)]).values()]
    else:
        signals = api.chosen_signals(SignalChoice(ids=[name]))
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
    if name in api.built_in_files():
        return click.echo(f"format_version: 1\n{read_text(api.built_in_files()[name])}", nl=False)
    return say(f"{signal.id} (rule; {place_of(signal)}): {signal.title}\n{signal.description}")
