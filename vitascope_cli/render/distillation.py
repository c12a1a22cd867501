"""The result of `distill`, for a person."""

from vitascope._core.text import Json
from vitascope._core.wording import plural
from vitascope_cli.render.accuracy import Result, cost, origins, print_accuracies, with_interval
from vitascope_cli.render.terminal import print_table, say

_FILTERS = {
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


def print_distillation(result: Result) -> None:
    for student in result["students"]:
        _print_student(student)
    spent = f" The teachers cost {cost(result['usage'])}." if result["usage"]["requests"] else ""
    say(f"It took {result['seconds'] / 60:.1f} minutes.{spent} To use it:")
    for student in result["students"]:
        ids = ",".join(
            signal["id"] if signal.get("built_in", True) else f"YOUR_{signal['id']}.yaml"
            for signal in student["signals"]
        )
        say(f"  vitascope diagnose RUN --signals {ids} --evaluator-llm local:{student['folder']}")


def _print_student(found: Json) -> None:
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
            say(f"{signal['id']} has no held-out gold labels, so it was not measured.", "yellow")
            continue
        say(f"{signal['id']}, on held-out gold labels ({origins(signal['student'])})", "bold")
        print_accuracies(
            ["Judge"], [([title], signal[row], []) for row, title in _ROWS.items() if signal[row]]
        )
        for row, gain in signal["gains"].items():
            lead = with_interval(gain, "f1", "+.2f")
            say(f"The student's lead in F1 by {gain['by']} over '{_ROWS[row]}': {lead}")
        if signal["gains"]["base"]["f1"] < 0:
            say("Training made this signal worse.", "yellow")
        if signal["teachers"] and "model" in signal["student"]["origins"]:
            say("The teachers are sure to match the labels that they gave themselves.")
        say()
