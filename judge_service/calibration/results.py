"""Measurements in the form that programs get and `--json` prints. Only add to the keys."""

from typing import Literal, TypedDict

from judge_service.calibration.measurement import Answer, Measurement
from judge_service.labels.gold import by_origin
from judge_service.labels.marks import deciding_labels
from vitascope._core.text import Json
from vitascope._formats.results.report_json import usage_json
from vitascope.v1.diagnosis_pb2 import Accuracy, Finding


class Scores(TypedDict):
    """Counts and rates on the failure class. An interval is its low and high end, at 95%."""

    items: int
    found: int
    missed: int
    false_alarms: int
    cleared: int
    precision: float
    precision_interval: list[float]
    recall: float
    recall_interval: list[float]
    f1: float
    f1_interval: list[float]
    baseline_f1: float


class UnitScores(Scores):
    unit: str


class JudgeScores(Scores):
    unanswered: int
    origins: dict[str, int]
    by_unit: UnitScores | None


class Mistake(TypedDict):
    """`labelled` and `flagged` list faults, each with its `step`, `quote` and `reason`."""

    kind: Literal["miss", "false_alarm"]
    id: str
    source: str
    criterion: str | None
    labelled: list[Json]
    notes: list[str]
    flagged: list[Json]
    judge_reason: str | None


class SplitScores(JudgeScores):
    usage: Json
    mistakes: list[Mistake]
    unanswered_reason: str | None


def judge_scores(measured: Measurement) -> JudgeScores:
    units = measured.by_unit
    return {
        **_scores(measured.by_item),
        "unanswered": len(measured.missing),
        "origins": by_origin(answer.gold for answer in measured.answers),
        "by_unit": {"unit": measured.unit, **_scores(units)} if units else None,
    }


def split_scores(measured: Measurement) -> SplitScores:
    return {
        **judge_scores(measured),
        "usage": usage_json(measured.usage),
        "mistakes": list(map(_mistake, measured.mistakes())),
        "unanswered_reason": next((one.result.detail for one in measured.missing), None),
    }


def _scores(accuracy: Accuracy) -> Scores:
    return {
        "items": accuracy.found + accuracy.missed + accuracy.false_alarms + accuracy.cleared,
        "found": accuracy.found,
        "missed": accuracy.missed,
        "false_alarms": accuracy.false_alarms,
        "cleared": accuracy.cleared,
        "precision": accuracy.precision.value,
        "precision_interval": [accuracy.precision.low, accuracy.precision.high],
        "recall": accuracy.recall.value,
        "recall_interval": [accuracy.recall.low, accuracy.recall.high],
        "f1": accuracy.f1.value,
        "f1_interval": [accuracy.f1.low, accuracy.f1.high],
        "baseline_f1": accuracy.baseline_f1,
    }


def _mistake(answer: Answer) -> Mistake:
    gold = answer.gold
    labels = deciding_labels(gold)
    return {
        "kind": "miss" if gold.fails else "false_alarm",
        "id": gold.id,
        "source": gold.source,
        "criterion": gold.criterion.description or None,
        "labelled": [_fault(fault) for label in labels[:1] for fault in label.faults],
        "notes": [label.note for label in labels if label.note],
        "flagged": list(map(_fault, answer.result.findings)),
        "judge_reason": answer.result.detail or None,
    }


def _fault(fault: Finding) -> Json:
    return {"step": fault.step, "quote": fault.quote, "reason": fault.reason}
