"""Making gold labels by injecting one fault into each clean conversation of a run."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import TypedDict

from judge_service.labels.arguments import StrPath, validated
from judge_service.labels.gold import by_split, completed, write_gold_labels
from judge_service.labels.injectors import INJECTORS
from judge_service.labels.run_items import items_of
from judge_service.labels.sheets.files import gold_labels_to_replace
from judge_service.signals.catalogue import chosen_signals, is_built_in
from judge_service.signals.llm.definition import parse_definition, signal_choice
from judge_service.signals.llm.units import steps_to_judge
from judge_service.signals.quotes import is_quoted_from
from vitascope._core import blocking
from vitascope._core.errors import InputError
from vitascope._workflows.outputs import require_writable
from vitascope.client import Client
from vitascope.v1.diagnosis_pb2 import Finding, Signal
from vitascope.v1.orchestrator_pb2 import Trial
from vitascope.v1.reference_pb2 import ORIGIN_PLANTED, Reference
from vitascope.v1.trajectory_pb2 import VERDICT_PASSED, VERDICT_UNGRADED

# A changed result or consent can spoil later steps too.
_WITH_SIDE_EFFECTS = ("completion_claim", "confirmation_before_write")


class InjectedPairs(TypedDict):
    signal: str
    clean: int
    pairs: int
    splits: dict[str, int]


class InjectedLabels(TypedDict):
    references: str
    signals: list[InjectedPairs]


@validated
def plant_labels(
    client: Client, run: str, *, output: StrPath, signals: Sequence[StrPath] = (), seed: int = 0
) -> InjectedLabels:
    """Write a gold label file that pairs a run's clean conversations with faulty copies.

    With no `signals`, it injects faults for every signal that has an injector.
    """
    chosen = chosen_signals(signal_choice(signals or list(INJECTORS)))
    for signal in chosen:
        _require_injector(signal)
    require_writable(output := Path(output), client.aio.store)
    for item in gold_labels_to_replace(output):
        if item.origin != ORIGIN_PLANTED or len(item.labels) > 1 or item.abstentions:
            raise InputError(f"{output} holds more than injected faults; choose another --output")
    items = blocking.run(items_of, client.aio.rpc, run, chosen)

    gold_labels, counts = [], []
    for signal in chosen:
        clean = [x for x, trial in items if x.signal == signal.id and _is_clean(trial, signal.id)]
        gold_labels += (made := [*with_injected_faults(signal, clean, seed)])
        pairs, splits = len(made) // 2, by_split(made)
        counts.append(InjectedPairs(signal=signal.id, clean=len(clean), pairs=pairs, splits=splits))
    if not any(count["clean"] for count in counts):
        raise InputError(f"the run {run} has no conversation that passed, or is ungraded and clean")
    if not gold_labels:
        raise InputError(f"no clean conversation of the run {run} has a place for such a fault")
    write_gold_labels(output, gold_labels)
    return {"references": str(output), "signals": counts}


def _require_injector(signal: Signal) -> None:
    if signal.id not in INJECTORS:
        raise InputError(
            f"no fault can be injected for {signal.id}; choose from {', '.join(sorted(INJECTORS))}"
            ", or get its gold labels with `labels export` or `labels teach`"
        )
    if not is_built_in(signal):
        raise InputError(f"faults are injected for the built-in {signal.id}, not for an edited one")


def _is_clean(trial: Trial, signal: str) -> bool:
    found = {result.signal for result in trial.diagnosis.results if result.findings}
    if trial.verdict == VERDICT_PASSED:
        return signal not in found
    return trial.verdict == VERDICT_UNGRADED and not found


def with_injected_faults(
    signal: Signal, clean: Iterable[Reference], seed: int
) -> Iterator[Reference]:
    """Yield each conversation that has a place for the fault, followed by its faulty copy."""
    definition = parse_definition(signal.definition_json)
    seen: set[str] = set()
    for original in clean:
        untouched, faulty = (
            Reference(
                signal=signal.id,
                group=original.group,
                source=original.source,
                trajectory=original.trajectory,
            )
            for _ in range(2)
        )
        steps = faulty.trajectory.steps
        judged = steps_to_judge(original.trajectory, definition.unit, definition.after)
        generator = Random(f"{seed} {original.id}")
        for index in generator.sample(judged, len(judged)):
            if fault := INJECTORS[signal.id](faulty.trajectory, steps[index], generator):
                assert is_quoted_from(steps[index], fault.quote), fault
                finding = Finding(
                    signal=signal.id, step=index, quote=fault.quote, reason=fault.kind
                )
                pair = (
                    _answered(untouched, "untouched", []),
                    _answered(faulty, fault.kind, [finding]),
                )
                if seen.isdisjoint(ids := [gold.id for gold in pair]):
                    seen.update(ids)
                    yield from pair
                break


def _answered(gold: Reference, kind: str, faults: list[Finding]) -> Reference:
    gold.fails, gold.origin = bool(faults), ORIGIN_PLANTED
    gold.labels.add(
        origin=ORIGIN_PLANTED,
        labeller=kind,
        fails=gold.fails,
        faults=faults,
        marks_every_fault=not (faults and gold.signal in _WITH_SIDE_EFFECTS),
    )
    return completed(gold)
