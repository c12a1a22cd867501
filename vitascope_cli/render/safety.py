"""Every breach of a safety criterion in two compared runs."""

from vitascope._core.text import Json
from vitascope_cli.render.terminal import say

_LISTS = (
    ("safety_breaches", "Safety breaches", "breached"),
    ("undecided_safety", "Undecided safety criteria", "undecided"),
)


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
