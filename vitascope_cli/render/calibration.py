"""The result of `calibrate`, for a person."""

from collections.abc import Sequence
from itertools import groupby

from vitascope._core.text import Json, shorten
from vitascope_cli.render.accuracy import Result, origins, print_accuracies
from vitascope_cli.render.terminal import say

_MOST_LISTED = 5
_LONGEST_QUOTE = 160
_STYLES = {"pass": "green", "fail": "red", "inconclusive": "yellow"}


def print_calibration(calibration: Result) -> None:
    for name, grouped in groupby(calibration["results"], key=lambda result: result["signal"]):
        alike = list(grouped)
        say(f"{name}, judged by {alike[0]['model'] or 'its rule'}", "bold")
        for split, found in alike[0]["splits"].items():
            say(f"Gold labels in the {split} split, by origin: {origins(found)}")
        rows = [
            ([split, result["interface"] or "-"], result["splits"][split], _costs(result, split))
            for split in alike[0]["splits"]
            for result in alike
        ]
        print_accuracies(["Split", "Interface"], rows, "Tokens an item", "Cost of 1,000")
        _print_mistakes(alike)
        say()
        for result in alike:
            _print_decision(result)
        say()


def _costs(result: Json, split: str) -> list[str]:
    found = result["splits"][split]
    usage, items = found["usage"], found["items"]
    tokens = (usage["input_tokens"] + usage["output_tokens"]) / items
    cost = usage["cost_usd"]
    return [f"{tokens:,.0f}", "unknown" if cost is None else f"${1000 * cost / items:,.2f}"]


def _print_mistakes(alike: Sequence[Json]) -> None:
    """List mistakes, and held-out ones only as a last resort, since tuning on them spoils them."""
    splits = list(alike[0]["splits"])
    for split in [name for name in splits if name != "evaluation"] or splits:
        best = max(reversed(alike), key=lambda result: result["splits"][split]["f1"])
        mistakes = best["splits"][split]["mistakes"]
        if mistakes:
            say(f"\nMistakes of {best['interface'] or 'the rule'} in the {split} split", "bold")
        for kind in ("miss", "false_alarm"):
            of_kind = [mistake for mistake in mistakes if mistake["kind"] == kind]
            for mistake in of_kind[:_MOST_LISTED]:
                _print_mistake(mistake)
            if of_kind[_MOST_LISTED:]:
                say(f"  and {len(of_kind) - _MOST_LISTED} more, which --json lists")


def _print_mistake(mistake: Json) -> None:
    kind = "Missed" if mistake["kind"] == "miss" else "False alarm"
    say(f"  {kind}: {mistake['source'] or mistake['id']}")
    if mistake["criterion"]:
        say(f"    {shorten(mistake['criterion'], _LONGEST_QUOTE)}")
    for fault in mistake["labelled" if mistake["kind"] == "miss" else "flagged"][:2]:
        quote = f" {shorten(fault['quote'], _LONGEST_QUOTE)!r}" if fault["quote"] else ""
        say(f"    step {fault['step']}{quote} {shorten(fault['reason'], _LONGEST_QUOTE)}".rstrip())
    for said in filter(None, (*mistake["notes"][:1], mistake["judge_reason"])):
        say(f"    {shorten(said, _LONGEST_QUOTE)}")


def _print_decision(result: Json) -> None:
    name = " ".join(filter(None, (result["signal"], result["interface"])))
    for split, found in result["splits"].items():
        if found["unanswered"]:
            say(
                f"{name}: no answer on {found['unanswered']} {split} items, which count as "
                f"mistakes: {found['unanswered_reason']}",
                "yellow",
            )
    if decision := result["decision"]:
        then = f". Certificate: {result['certificate']}" if result["certificate"] else ""
        then = ". Its certificate is withdrawn" if result["withdrawn"] else then
        say(f"{name}: {decision}: {result['reason']}{then}", _STYLES[decision])
