"""Which signals may share a student."""

from collections.abc import Iterable

from judge_service.signals.llm.definition import parse_definition
from judge_service.signals.llm.places import is_by_sentence
from vitascope._core.errors import InputError
from vitascope.v1.diagnosis_pb2 import SIGNAL_KIND_MODEL, Signal


def compatible_groups(signals: Iterable[Signal]) -> dict[str, list[Signal]]:
    """Group the signals that look at the same place, and read and answer in the same form."""
    groups: dict[str, list[Signal]] = {}
    for signal in signals:
        if signal.kind != SIGNAL_KIND_MODEL:
            raise InputError(f"{signal.id} is a rule, so there is nothing to distil")
        definition = parse_definition(signal.definition_json)
        form = (
            definition.location,
            definition.concern,
            "sentences" if is_by_sentence(definition) else "steps",
            "rate" if definition.passing_rate else None,
        )
        groups.setdefault("-".join(filter(None, form)), []).append(signal)
    return groups
