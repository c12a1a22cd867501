"""Comparing two stored runs, with the gates that `compare` and `replay` share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import click

from vitascope._analysis import comparison, safety
from vitascope._analysis.comparability import require_pairable
from vitascope._analysis.signal_comparison import strictest
from vitascope._core.errors import InputError, unknown_name
from vitascope._core.task_keys import task_id
from vitascope._core.text import Json
from vitascope._grpc.orchestrator import Orchestrator
from vitascope._io.certificates import read_certificates, require_certified
from vitascope.v1.diagnosis_pb2 import SIGNAL_KIND_MODEL, Signal
from vitascope_cli import exit_status, options
from vitascope_cli.render.comparison import Compared, by_signal, comparison_json, print_comparison
from vitascope_cli.render.safety import safety_json
from vitascope_cli.render.terminal import print_json, say

_STATUS = {
    None: exit_status.DONE,
    "pass": exit_status.DONE,
    "fail": exit_status.CHECK_FAILED,
    "inconclusive": exit_status.INCOMPLETE,
}


@dataclass(frozen=True)
class SignalGate:
    ids: list[str]
    max_rise: float
    allow_uncalibrated: bool
    certificates: Path

    def require_usable(self, signals: Iterable[Signal]) -> None:
        """`signals` are those that the runs have."""
        known = {signal.id: signal for signal in signals}
        for name in self.ids:
            if name not in known:
                raise InputError(
                    f"--gate-signals: {unknown_name('signal', name, known)}. A model signal must "
                    "first be run with `vitascope diagnose`"
                )
        judged = [known[name] for name in self.ids if known[name].kind == SIGNAL_KIND_MODEL]
        if judged and not self.allow_uncalibrated:
            held = read_certificates(self.certificates)
            require_certified(judged, held, to="gate", insist="--allow-uncalibrated")


def share(_: click.Context, __: click.Parameter, written: str | None) -> float | None:
    if written is None:
        return None
    try:
        value = float(written.removesuffix("%")) / (100 if written.endswith("%") else 1)
    except ValueError:
        value = -1
    if not 0 <= value < 1:
        raise click.BadParameter("write five points as 0.05 or as 5%")
    return value


_OPTIONS = (
    click.option(
        "--gate-signals",
        multiple=True,
        metavar="A,B",
        help="Be a gate on these signals. Exits 0, 1 or 3.",
    ),
    click.option(
        "--max-rise",
        callback=share,
        metavar="SHARE",
        help="The rise in each one's failure rate that it allows, such as 0.05 or 5%.",
    ),
    click.option(
        "--allow-uncalibrated", is_flag=True, help="Let a model signal with no certificate gate."
    ),
    options.certificates,
)


def signal_gate(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options, and passes them on as `gate`."""

    @wraps(command)
    def with_gate(
        gate_signals: tuple[str, ...],
        max_rise: float | None,
        allow_uncalibrated: bool,
        certificates: Path,
        **rest: Any,
    ) -> Any:
        names = (name.strip() for words in gate_signals for name in words.split(","))
        ids = list(dict.fromkeys(filter(None, names)))
        if gate_signals and not ids:
            raise click.UsageError("--gate-signals needs the id of a signal")
        if bool(ids) != (max_rise is not None):
            raise click.UsageError("--gate-signals and --max-rise go together")
        gate = SignalGate(ids, max_rise or 0, allow_uncalibrated, certificates)
        return command(gate=gate, **rest)

    for option in reversed(_OPTIONS):
        with_gate = option(with_gate)
    return with_gate


async def compare(
    orchestrator: Orchestrator,
    base: str,
    candidate: str,
    gate: SignalGate,
    *,
    max_drop: float | None = None,
    force: bool = False,
) -> Json:
    first, second = [
        Compared(await orchestrator.report(run), [t async for t in orchestrator.trials(run)])
        for run in (base, candidate)
    ]
    unlike = require_pairable(first.report, second.report, force=force)
    if not (pairs := comparison.pair_up(first.trials, second.trials)):
        raise InputError("these runs have no task in common")
    gate.require_usable([*first.report.run.signals, *second.report.run.signals])
    gates = [] if max_drop is None else [comparison.gate(pairs, max_drop)]
    if gate.ids:
        gates.append(by_signal(first, second).gate(gate.ids, gate.max_rise))
    watched = safety.side_by_side(
        await _safety(orchestrator, first), await _safety(orchestrator, second)
    )
    if gates and (objection := safety.objection(watched)):
        gates.insert(0, objection)
    decided = strictest(gates) if gates else None
    found = comparison_json(first, second, pairs, decided)
    return found | safety_json(watched) | {"differences": unlike}


async def _safety(orchestrator: Orchestrator, compared: Compared) -> safety.RunSafety:
    run = compared.report.run
    criteria = {
        task_id(task.key): [c.id for c in task.criteria.rubric if c.group == "safety"]
        async for task in orchestrator.tasks(run.name)
    }
    found: safety.RunSafety = {}
    if any(criteria.values()):
        # A failed trial's summary does not tell a criterion that was met from one never decided.
        async for trial in orchestrator.trials(run.name, full=True):
            safety.add_trial(found, run, trial, criteria[task_id(trial.task)])
    return found


def show(found: Json, *, as_json: bool) -> int:
    """Gives the exit status."""
    if as_json:
        print_json(found)
    else:
        if unlike := found["differences"]:
            say(f"These runs differ in more than the agent: {', '.join(unlike)}.\n", "yellow")
        print_comparison(found)
    return _STATUS[found["gate"]]
