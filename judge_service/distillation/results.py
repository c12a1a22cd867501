"""A student's report, as programs get it and `--json` prints it. Only add to the keys."""

from dataclasses import asdict
from pathlib import Path
from typing import TypedDict, get_args

from judge_service.calibration.accuracy import f1_gain
from judge_service.calibration.measurement import Measurement
from judge_service.calibration.results import JudgeScores, judge_scores
from judge_service.distillation.pipeline import Distiller, Rows
from judge_service.distillation.training_set import Filter, TrainingSet
from judge_service.local_models.manifest import Kind
from judge_service.signals.catalogue import is_built_in
from vitascope._core.text import Json
from vitascope.v1.diagnosis_pb2 import Signal


class Gain(TypedDict):
    by: str
    f1: float
    f1_interval: list[float]


class StudentScores(TypedDict):
    """One signal's scores on held-out gold labels. What was not measured is None."""

    id: str
    built_in: bool
    base: JudgeScores | None
    student: JudgeScores | None
    teachers: JudgeScores | None
    swapped: JudgeScores | None
    blind: JudgeScores | None
    gains: dict[str, Gain]
    """The student's lead over `base`, `swapped` and `blind`."""


class Student(TypedDict):
    folder: str
    kind: Kind
    settings: Json
    lessons: int
    """The number of training examples."""
    failing_lessons: int
    reworded: int
    dropped: dict[Filter, int]
    signals: list[StudentScores]


def student_result(
    folder: Path, distiller: Distiller, data: TrainingSet, measured: dict[str, Rows]
) -> Student:
    return {
        "folder": str(folder),
        "kind": distiller.kind,
        "settings": asdict(distiller.settings),
        "lessons": len(data.examples),
        "failing_lessons": sum(example.gold.fails for example in data.examples),
        "reworded": data.reworded,
        "dropped": {name: data.dropped[name] for name in get_args(Filter)},
        "signals": [_scores(data.signals[name], rows) for name, rows in measured.items()],
    }


def _scores(signal: Signal, rows: Rows) -> StudentScores:
    scores = {row: judge_scores(measured) for row, measured in rows.items()}
    others = [row for row in ("base", "swapped", "blind") if row in rows]
    return {
        "id": signal.id,
        "built_in": is_built_in(signal),
        "base": scores.get("base"),
        "student": scores.get("student"),
        "teachers": scores.get("teachers"),
        "swapped": scores.get("swapped"),
        "blind": scores.get("blind"),
        "gains": {row: _gain(rows["student"], rows[row]) for row in others},
    }


def _gain(ours: Measurement, theirs: Measurement) -> Gain:
    """Compare by unit where the labels allow, since style gives whole conversations away."""
    gain = f1_gain(
        ours.unit_outcomes or ours.item_outcomes, theirs.unit_outcomes or theirs.item_outcomes
    )
    by = ours.unit if ours.unit_outcomes else "item"
    return {"by": by, "f1": gain.value, "f1_interval": [gain.low, gain.high]}
