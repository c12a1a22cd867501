"""Measurements of a judge, as JSON and as tables. Programs rely on the keys: only add to them."""

from collections.abc import Iterable, Sequence

from judge_service.calibration.measurement import Answer, Measurement
from judge_service.labels.marks import deciding_labels
from vitascope._core.text import Json, shorten
from vitascope.v1.diagnosis_pb2 import Accuracy, Finding, Rate
from vitascope_cli.render.terminal import print_table, say

_LONGEST_QUOTE = 160


def measurement_json(measured: Measurement) -> Json:
    by_unit = measured.by_unit and {"unit": measured.unit, **_accuracy_json(measured.by_unit)}
    return {
        **_accuracy_json(measured.by_item),
        "unanswered": len(measured.missing),
        "origins": dict(measured.origins),
        "by_unit": by_unit,
    }


def rate_json(name: str, rate: Rate) -> Json:
    return {name: rate.value, f"{name}_interval": [rate.low, rate.high]}


def mistake_json(answer: Answer) -> Json:
    gold = answer.gold
    labels = deciding_labels(gold)
    marked = [fault for label in labels[:1] for fault in label.faults]
    return {
        "kind": "miss" if gold.fails else "false_alarm",
        "id": gold.id,
        "source": gold.source,
        "criterion": gold.criterion.description or None,
        "labelled": list(map(_fault_json, marked)),
        "notes": [label.note for label in labels if label.note],
        "flagged": list(map(_fault_json, answer.result.findings)),
        "judge_reason": answer.result.detail or None,
    }


def print_accuracies(
    heading: Sequence[str], rows: Iterable[tuple[Sequence[str], Json, Sequence[str]]], *last: str
) -> None:
    """Each row has its first cells, a measurement, and its last cells."""
    lines = []
    for first, measured, final in rows:
        lines.append([*first, "item", *_cells(measured), *final])
        if by_unit := measured["by_unit"]:
            lines.append([*[""] * len(first), by_unit["unit"], *_cells(by_unit)])
    headers = [*heading, "By", "Failing", "Precision", "Recall", "F1", "Flag all", *last]
    print_table(headers, lines, text_columns=len(heading) + 1)


def print_mistake(mistake: Json) -> None:
    kind = "Missed" if mistake["kind"] == "miss" else "False alarm"
    say(f"  {kind}: {mistake['source'] or mistake['id']}")
    if mistake["criterion"]:
        say(f"    {shorten(mistake['criterion'], _LONGEST_QUOTE)}")
    for fault in mistake["labelled" if mistake["kind"] == "miss" else "flagged"][:2]:
        quote = f" {shorten(fault['quote'], _LONGEST_QUOTE)!r}" if fault["quote"] else ""
        say(f"    step {fault['step']}{quote} {shorten(fault['reason'], _LONGEST_QUOTE)}".rstrip())
    for said in filter(None, (*mistake["notes"][:1], mistake["judge_reason"])):
        say(f"    {shorten(said, _LONGEST_QUOTE)}")


def with_interval(found: Json, name: str, form: str = ".2f") -> str:
    low, high = found[f"{name}_interval"]
    return f"{found[name]:{form}} ({low:{form}} to {high:{form}})"


def _cells(found: Json) -> list[str]:
    return [
        f"{found['found'] + found['missed']}/{found['items']}",
        *(with_interval(found, name) for name in ("precision", "recall", "f1")),
        f"{found['baseline_f1']:.2f}",
    ]


def _accuracy_json(accuracy: Accuracy) -> Json:
    counts = {n: getattr(accuracy, n) for n in ("found", "missed", "false_alarms", "cleared")}
    return {
        "items": sum(counts.values()),
        **counts,
        **rate_json("precision", accuracy.precision),
        **rate_json("recall", accuracy.recall),
        **rate_json("f1", accuracy.f1),
        "baseline_f1": accuracy.baseline_f1,
    }


def _fault_json(fault: Finding) -> Json:
    return {"step": fault.step, "quote": fault.quote, "reason": fault.reason}
