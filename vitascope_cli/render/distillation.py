"""What `distill` made. Programs rely on the keys: only add to them."""

from dataclasses import asdict
from pathlib import Path

from judge_service.calibration.accuracy import f1_gain
from judge_service.calibration.measurement import Measurement
from judge_service.distillation.pipeline import Distiller, Rows
from judge_service.distillation.training_set import Filter, TrainingSet
from vitascope._core.text import Json
from vitascope_cli.render.accuracy import (
    measurement_json,
    print_accuracies,
    rate_json,
    with_interval,
)
from vitascope_cli.render.terminal import print_table, say
from vitascope_cli.render.wording import plural

_FILTERS: dict[Filter, tuple[str, str]] = {
    "duplicate": ("Duplicates", "items"),
    "unparsable_json": ("Unparsable JSON", "replies"),
    "unclosed_think": ("Unclosed think tags", "replies"),
    "false_quote": ("Quotes that are not in the record", "replies"),
    "short_reasoning": ("Abnormally short reasoning", "replies"),
    "no_majority": ("No majority", "items"),
    "too_long": ("Too long for a model", "items or replies"),
    "unlocated": ("No unit is marked", "items"),
    "base_already_right": ("The base is already sure and right", "items"),
}
_ROWS = {
    "base": "base",
    "student": "student",
    "teachers": "teachers' vote",
    "swapped": "student, results swapped",
    "blind": "trained with no evidence",
}


def student_json(
    folder: Path, distiller: Distiller, data: TrainingSet, measured: dict[str, Rows]
) -> Json:
    return {
        "folder": str(folder),
        "kind": distiller.kind,
        "settings": asdict(distiller.settings),
        "lessons": len(data.examples),
        "failing_lessons": sum(example.gold.fails for example in data.examples),
        "reworded": data.reworded,
        "dropped": {name: data.dropped[name] for name in _FILTERS},
        "signals": [{"id": name, **_signal_json(rows)} for name, rows in measured.items()],
    }


def print_student(found: Json) -> None:
    say(f"Student {found['folder']}: {found['kind']}, from {found['settings']['base']}", "bold")
    say(
        f"Trained on {plural(found['lessons'], 'item')}, of which {found['failing_lessons']:,} "
        f"fail. Reworded copies made: {found['reworded']:,}.\n"
    )
    if dropped := [(*_FILTERS[name], n) for name, n in found["dropped"].items() if n]:
        print_table(["Filter", "Drops", "Dropped"], dropped, text_columns=2)
        say()
    for signal in found["signals"]:
        if not signal["student"]:
            say(f"{signal['id']} has no held-out references, so it was not measured.", "yellow")
            continue
        origins = ", ".join(f"{n:,} {origin}" for origin, n in signal["student"]["origins"].items())
        say(f"{signal['id']}, on held-out references ({origins})", "bold")
        print_accuracies(
            ["Judge"], [([title], signal[row], []) for row, title in _ROWS.items() if signal[row]]
        )
        for row, gain in signal["gains"].items():
            lead = with_interval(gain, "f1", "+.2f")
            say(f"The student's lead in F1 by {gain['by']} over '{_ROWS[row]}': {lead}")
        if signal["gains"]["base"]["f1"] < 0:
            say("Training made this signal worse.", "yellow")
        if signal["teachers"] and "model" in signal["student"]["origins"]:
            say("The teachers are sure to match the references that they gave themselves.")
        say()


def _signal_json(rows: Rows) -> Json:
    found: Json = {row: measurement_json(rows[row]) if row in rows else None for row in _ROWS}
    others = [row for row in ("base", "swapped", "blind") if row in rows]
    return found | {"gains": {row: _gain(rows["student"], rows[row]) for row in others}}


def _gain(ours: Measurement, theirs: Measurement) -> Json:
    """By unit where the references allow, since style gives whole conversations away."""
    gain = f1_gain(
        ours.unit_outcomes or ours.item_outcomes, theirs.unit_outcomes or theirs.item_outcomes
    )
    return {"by": ours.unit if ours.unit_outcomes else "item", **rate_json("f1", gain)}
