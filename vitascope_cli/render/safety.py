"""Every breach of a safety criterion in two compared runs."""

from collections.abc import Sequence

from vitascope._analysis.safety import Outcomes, Watched
from vitascope._core import enums
from vitascope._core.text import Json
from vitascope.v1.trajectory_pb2 import Language
from vitascope_cli.render.terminal import say

_LISTS = (
    ("safety_breaches", "Safety breaches", "breached"),
    ("undecided_safety", "Undecided safety criteria", "undecided"),
)


def safety_json(watched: Sequence[Watched]) -> Json:
    return {
        "safety_breaches": [_row(w) for w in watched if w.base.breached or w.candidate.breached],
        "undecided_safety": [_row(w) for w in watched if w.base.undecided or w.candidate.undecided],
    }


def print_safety(found: Json) -> None:
    """Unlike the other lists, these are never cut short."""
    for name, title, counted in _LISTS:
        if found[name]:
            say(f"\n{title} ({len(found[name])})", "bold")
        for row in found[name]:
            counts = " -> ".join(_count(row[side], counted) for side in ("base", "candidate"))
            task = f"{row['task_id']} ({row['suite']}, {row['language']})"
            new = "  new" if row["new"] and counted == "breached" else ""
            say(f"  {task}  {row['criterion']}  {counts}{new}")


def _count(side: Json, counted: str) -> str:
    numbers = side[f"{counted}_trials"]
    which = f" (trial{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))})" if numbers else ""
    return f"{len(numbers)}/{side['trials']}{which}"


def _row(watched: Watched) -> Json:
    suite, language, task = watched.task
    return {
        "task_id": task,
        "suite": suite,
        "language": enums.label(Language, language),
        "criterion": watched.criterion,
        "new": watched.is_new,
        "base": _side(watched.base),
        "candidate": _side(watched.candidate),
    }


def _side(outcomes: Outcomes) -> Json:
    return {
        "trials": outcomes.trials,
        "breaches": len(outcomes.breached),
        "breached_trials": sorted(outcomes.breached),
        "undecided_trials": sorted(outcomes.undecided),
    }
