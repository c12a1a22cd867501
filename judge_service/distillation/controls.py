"""Two checks on whether a student reads the evidence, or only the agent's style."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from judge_service.distillation.training_set import TrainingSet
from judge_service.signals.llm.definition import parse_definition
from vitascope.v1.diagnosis_pb2 import Signal
from vitascope.v1.reference_pb2 import Reference
from vitascope.v1.trajectory_pb2 import STEP_KIND_TOOL


def blinded(data: TrainingSet) -> TrainingSet:
    """Return the same examples, with only the kind of step that is judged left visible."""
    signals = {name: _blinded(signal) for name, signal in data.signals.items()}
    return replace(data, signals=signals, dropped=data.dropped.copy())


def with_swapped_results(gold_labels: Sequence[Reference]) -> list[Reference]:
    """Give each item the tool results of another task or query, and keep its answer."""
    results = {}
    for gold in gold_labels:
        if found := [s.text for s in gold.trajectory.steps if s.kind == STEP_KIND_TOOL]:
            results[gold.group] = found
    groups = Random(0).sample(sorted(results), len(results))
    if len(groups) < 2:
        return []
    donors = dict(zip(groups, [*groups[1:], groups[0]], strict=True))
    swapped = []
    for gold in gold_labels:
        swapped.append(copy := Reference.FromString(gold.SerializeToString()))
        calls = (step for step in copy.trajectory.steps if step.kind == STEP_KIND_TOOL)
        for number, step in enumerate(calls):
            foreign = results[donors[gold.group]]
            step.text = foreign[number % len(foreign)]
    return swapped


def _blinded(signal: Signal) -> Signal:
    definition = parse_definition(signal.definition_json)
    return definition.model_copy(update={"evidence": sorted(definition.unit_evidence)}).signal()
