"""References made by putting one fault into a clean conversation."""

from collections.abc import Iterable, Iterator
from random import Random

from judge_service.labels.gold import completed
from judge_service.labels.injectors import INJECTORS
from judge_service.signals.catalogue import chosen_signals
from judge_service.signals.llm.definition import parse_definition
from judge_service.signals.llm.units import steps_to_judge
from judge_service.signals.quotes import is_quoted_from
from vitascope._core.errors import InputError
from vitascope.v1.diagnosis_pb2 import Finding, Signal
from vitascope.v1.judge_pb2 import SignalChoice
from vitascope.v1.orchestrator_pb2 import Trial
from vitascope.v1.reference_pb2 import ORIGIN_PLANTED, Reference
from vitascope.v1.trajectory_pb2 import VERDICT_PASSED, VERDICT_UNGRADED

# A changed result or consent can spoil later steps too.
_WITH_SIDE_EFFECTS = ("completion_claim", "confirmation_before_write")


def require_injector(signal: Signal) -> None:
    if signal.id not in INJECTORS:
        raise InputError(
            f"no fault can be planted for {signal.id}; choose from {', '.join(sorted(INJECTORS))}, "
            "or get its references with `labels export` or `labels teach`"
        )
    if signal not in chosen_signals(SignalChoice(ids=[signal.id])):
        raise InputError(f"faults are planted for the built-in {signal.id}, not for an edited one")


def is_clean(trial: Trial, signal: str) -> bool:
    found = {result.signal for result in trial.diagnosis.results if result.findings}
    if trial.verdict == VERDICT_PASSED:
        return signal not in found
    return trial.verdict == VERDICT_UNGRADED and not found


def with_injected_faults(
    signal: Signal, clean: Iterable[Reference], seed: int
) -> Iterator[Reference]:
    """For each conversation with a place for the fault: itself, and then its faulty twin."""
    definition = parse_definition(signal.definition_json)
    seen: set[str] = set()
    for original in clean:
        twin, faulty = (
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
                pair = _answered(twin, "untouched", []), _answered(faulty, fault.kind, [finding])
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
