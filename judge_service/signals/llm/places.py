"""Splitting a conversation into a signal's units without a model: sentences or whole steps."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from judge_service.signals.llm.definition import Definition
from judge_service.signals.llm.units import sentence_spans, steps_to_judge, thought_of
from judge_service.signals.quotes import squeezed
from vitascope.v1.diagnosis_pb2 import Finding
from vitascope.v1.trajectory_pb2 import STEP_KIND_TOOL, Step, Trajectory

_LONGEST_QUOTE = 200


class Place(NamedTuple):
    step: int
    text: str
    quote: str
    """Words of the step that a finding here can cite."""


def is_by_sentence(definition: Definition) -> bool:
    return definition.unit in ("claim", "item")


def places_in(trajectory: Trajectory, definition: Definition) -> list[Place]:
    indexes = steps_to_judge(trajectory, definition.unit, definition.after)
    steps = [trajectory.steps[index] for index in indexes]
    if not is_by_sentence(definition):
        return [_whole(step, definition) for step in steps]
    return [
        Place(step.index, step.text[start:end], step.text[start:end])
        for step in steps
        for start, end in sentence_spans(step.text)
    ]


def marked(places: Sequence[Place], faults: Iterable[Finding]) -> list[bool]:
    """Return, for each place, whether any of the faults touches it."""
    touched: set[Place] = set()
    for fault in faults:
        touched.update(_touched([p for p in places if p.step == fault.step], squeezed(fault.quote)))
    return [place in touched for place in places]


def _touched(places: list[Place], quote: str) -> list[Place]:
    texts = [squeezed(place.text) for place in places]
    if len(places) == 1 or not quote:
        return places
    if quote in texts:
        return [place for place, text in zip(places, texts, strict=True) if text == quote]
    if (start := "".join(texts).find(quote)) < 0:  # It takes in marks between two sentences.
        return [place for place, text in zip(places, texts, strict=True) if text in quote]
    touched, passed = [], 0
    for place, text in zip(places, texts, strict=True):
        if passed < start + len(quote) and start < passed + len(text):
            touched.append(place)
        passed += len(text)
    return touched


def _whole(step: Step, definition: Definition) -> Place:
    if definition.unit == "reasoning":
        return Place(step.index, thought_of(step), (step.reasoning or step.text)[:_LONGEST_QUOTE])
    if step.kind == STEP_KIND_TOOL:
        call = step.call
        quote = call.arguments_json if len(call.arguments_json) > len("{}") else call.tool
        return Place(step.index, f"{call.tool} {call.arguments_json}", quote[:_LONGEST_QUOTE])
    return Place(step.index, step.text, step.text[:_LONGEST_QUOTE])
