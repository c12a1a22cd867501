"""Which units of an item its labels mark as failing."""

from collections.abc import Sequence

from judge_service.signals.llm.definition import Definition
from judge_service.signals.llm.places import Place, marked
from vitascope.v1.reference_pb2 import Label, Reference


def deciding_labels(gold: Reference) -> list[Label]:
    agreeing = [
        label for label in gold.labels if (label.fails, label.origin) == (gold.fails, gold.origin)
    ]
    return [label for label in agreeing if label.expert and label.faults] or agreeing


def failing_places(
    gold: Reference, definition: Definition, places: Sequence[Place]
) -> list[bool | None]:
    """Return whether each place fails, or None where the labels are silent or disagree."""
    telling = [x for x in deciding_labels(gold) if x.faults or x.marks_every_fault]
    # A rate can pass with some faults.
    if not (gold.fails or (definition.passing_rate and telling)):
        return [False] * len(places)
    if gold.fails and len(places) == 1:
        return [True]
    marks = [marked(places, label.faults) for label in telling]
    is_whole = any(label.marks_every_fault for label in telling)
    counts = [sum(each[place] for each in marks) for place in range(len(places))]
    return [True if 2 * n > len(marks) else False if is_whole and not n else None for n in counts]
