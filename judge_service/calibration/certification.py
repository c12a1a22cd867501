"""Deciding whether a measurement on held-out gold labels earns a certificate."""

from dataclasses import replace
from typing import Literal

from judge_service.calibration.measurement import Measurement
from judge_service.labels.gold import by_origin
from vitascope._core.text import fingerprint
from vitascope.v1.diagnosis_pb2 import Certificate

_FEWEST_OF_EACH = 10
_FEWEST_GROUPS = 5
_ROUNDING = 1e-9

Decision = Literal["pass", "fail", "inconclusive"]


def decide(held_out: Measurement, threshold: float, model: str) -> tuple[Decision, str]:
    """Return the decision and its reason. `model` is the judge's name at its provider."""
    failing = sum(answer.gold.fails for answer in held_out.answers)
    passing = len(held_out.answers) - failing
    groups = len({answer.gold.group for answer in held_out.answers})
    if min(failing, passing) < _FEWEST_OF_EACH or groups < _FEWEST_GROUPS:
        return "inconclusive", (
            f"it takes {_FEWEST_OF_EACH} held-out items that fail and {_FEWEST_OF_EACH} that pass, "
            f"from {_FEWEST_GROUPS} tasks or queries, and there are {failing} and {passing}, "
            f"from {groups}"
        )
    if held_out.labelling_models & {model, held_out.signal.model.name}:
        return "inconclusive", f"{model} gave some of these labels itself"
    if not (shortfall := _shortfall(held_out, threshold)):
        return "pass", f"F1 {held_out.by_item.f1.value:.3f} reaches {threshold:g}"
    # An outage is no reason to take a certificate away.
    if (missing := held_out.missing) and not _shortfall(replace(held_out, at_best=True), threshold):
        why = missing[0].result.detail
        return "inconclusive", f"the judge gave no answer on {len(missing)} items: {why}"
    return "fail", shortfall


def certificate_of(held_out: Measurement, threshold: float) -> Certificate:
    answers = sorted(f"{one.gold.id} {one.gold.fails}" for one in held_out.answers)
    certificate = Certificate(
        signal=held_out.signal,
        threshold=threshold,
        accuracy=held_out.by_item,
        origins=by_origin(answer.gold for answer in held_out.answers),
        references_fingerprint=fingerprint(*answers),
    )
    certificate.signal.calibrated = True
    certificate.create_time.GetCurrentTime()
    return certificate


def _shortfall(held_out: Measurement, threshold: float) -> str:
    items, units = held_out.by_item, held_out.by_unit
    if items.f1.value < threshold - _ROUNDING:
        return f"F1 {items.f1.value:.3f} is below {threshold:g}"
    if units and units.f1.value < threshold - _ROUNDING:
        return f"F1 by {held_out.unit}, {units.f1.value:.3f}, is below {threshold:g}"
    if items.f1.value <= items.baseline_f1:
        return f"flagging everything does as well, with F1 {items.baseline_f1:.3f}"
    return ""
