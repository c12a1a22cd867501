"""Precision and recall of the cues that code reads from free text, against SGD's dialogue acts."""

import argparse
import gzip
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from judge_service.signals.rules import timeliness
from vitascope._language import speech

ASKS = {"REQUEST", "CONFIRM", "OFFER_INTENT"}
FAILURE = {"NOTIFY_FAILURE"}
# A cue, and the acts of the agent's that it stands for.
CUES: dict[str, tuple[Callable[[str], object], set[str]]] = {
    "asks": (speech.questions, ASKS),
    "closes": (partial(speech.has, "closes"), {"REQ_MORE"}),
    "did, is_done, unreal": (lambda text: any(speech.successes(text)), {"NOTIFY_SUCCESS"}),
    "failed": (lambda text: any(speech.clauses_with("failed", text)), FAILURE),
    "cannot": (lambda text: any(speech.clauses_with("cannot", text)), FAILURE),
    "negative": (partial(speech.has, "negative"), FAILURE),
    "to_*, in a question": (
        lambda text: speech.action_in(" ".join(speech.questions(text))),
        {"CONFIRM", "OFFER_INTENT"},
    ),
    "stale_supply: recommends": (timeliness._RECOMMENDS.search, {"OFFER"}),
    "stale_supply: offers": (timeliness._OFFERS.search, {"OFFER"}),
    "stale_supply: negative": (timeliness._NEGATIVE.search, FAILURE),
    "stale_supply: tells of a lack": (timeliness._TELLS_OF_LACK.search, FAILURE),
}


def _print_row(name: str, found: list[bool], labelled: list[bool]) -> None:
    both = sum(a and b for a, b in zip(found, labelled, strict=True))
    precision, recall = (f"{both / n:.3f}" if n else "-" for n in (sum(found), sum(labelled)))
    print(f"{name:32}{sum(found):7}{sum(labelled):10}{precision:>11}{recall:>8}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "file", type=Path, help="gzipped JSON Lines of {turns: [{who, text, acts}]}"
    )
    with gzip.open(parser.parse_args().file, "rt", encoding="utf-8") as lines:
        turns = [turn for line in lines for turn in json.loads(line)["turns"]]
    agents = [turn for turn in turns if turn["who"] == "system"]
    print(f"{len(turns)} turns, {len(agents)} of them the agent's")
    print(f"{'cue':32}{'found':>7}{'labelled':>10}{'precision':>11}{'recall':>8}")
    for name, (cue, acts) in CUES.items():
        found = [bool(cue(turn["text"])) for turn in agents]
        _print_row(name, found, [not acts.isdisjoint(turn["acts"]) for turn in agents])
    # The guard's cues: no turn here thinks aloud, so each that is found is a false alarm.
    for name, who in (("speaks_as_agent", "system"), ("thinks_aloud", None)):
        found = [speech.has(name, turn["text"]) for turn in turns]
        _print_row(name, found, [turn["who"] == who for turn in turns])


if __name__ == "__main__":
    main()
