"""What `calibrate` found. Programs rely on the keys: only add to them."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from judge_service.calibration.measurement import Measurement
from vitascope._core import enums
from vitascope._core.text import Json
from vitascope._formats.results.report_json import usage_json
from vitascope.v1.reference_pb2 import Split
from vitascope_cli.render.accuracy import (
    measurement_json,
    mistake_json,
    print_accuracies,
    print_mistake,
)
from vitascope_cli.render.terminal import say

_MOST_LISTED = 5
_STYLES = {"pass": "green", "fail": "red", "inconclusive": "yellow"}


def calibration_json(method: str, by_split: Mapping[Split.ValueType, Measurement]) -> Json:
    signal = next(iter(by_split.values())).signal
    splits = {
        enums.label(Split, split): measurement_json(measured)
        | {
            "usage": usage_json(measured.usage),
            "mistakes": list(map(mistake_json, measured.mistakes())),
            "unanswered_reason": next((one.result.detail for one in measured.missing), None),
        }
        for split, measured in by_split.items()
    }
    return {
        "signal": signal.id,
        "model": signal.model.name or None,
        "interface": method or None,
        "fingerprint": signal.fingerprint,
        "decision": None,
        "reason": None,
        "certificate": None,
        "withdrawn": False,
        "splits": splits,
    }


def print_calibration(results: Sequence[Json]) -> None:
    for name, grouped in groupby(results, key=lambda result: result["signal"]):
        alike = list(grouped)
        say(f"{name}, judged by {alike[0]['model'] or 'its rule'}", "bold")
        for split, found in alike[0]["splits"].items():
            origins = ", ".join(f"{count:,} {origin}" for origin, count in found["origins"].items())
            say(f"References in the {split} split, by origin: {origins}")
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
    """Held-out mistakes are shown only if nothing else was measured: reading them spends them."""
    splits = list(alike[0]["splits"])
    for split in [name for name in splits if name != "evaluation"] or splits:
        best = max(reversed(alike), key=lambda result: result["splits"][split]["f1"])
        mistakes = best["splits"][split]["mistakes"]
        if mistakes:
            say(f"\nMistakes of {best['interface'] or 'the rule'} in the {split} split", "bold")
        for kind in ("miss", "false_alarm"):
            of_kind = [mistake for mistake in mistakes if mistake["kind"] == kind]
            for mistake in of_kind[:_MOST_LISTED]:
                print_mistake(mistake)
            if of_kind[_MOST_LISTED:]:
                say(f"  and {len(of_kind) - _MOST_LISTED} more, which --json lists")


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
