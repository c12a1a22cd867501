"""Where a file of references stands."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, get_args

from judge_service.labels.agreement import Status, agreement_on, status_of, votes_on
from judge_service.labels.gold import subject_of
from vitascope._core import enums
from vitascope.v1.reference_pb2 import Origin, Reference, Split
from vitascope_cli.render.terminal import print_table

SPLITS = [enums.label(Split, split) for split in Split.values() if split]


def by_split(gold_labels: Sequence[Reference]) -> dict[str, int]:
    counts = Counter(enums.label(Split, gold.split) for gold in gold_labels)
    return {split: counts[split] for split in SPLITS}


def summarise(gold_labels: Sequence[Reference]) -> list[dict[str, Any]]:
    subjects = defaultdict(list)
    for gold in gold_labels:
        subjects[subject_of(gold)].append(gold)
    rows = []
    for subject, items in sorted(subjects.items()):
        statuses = Counter(map(status_of, items))
        settled = [item for item in items if item.HasField("fails")]
        labels = [label for item in items for label, _ in votes_on(item) if not label.expert]
        rows.append(
            {
                "signal": subject,
                "items": len(items),
                "labellers": len({label.labeller.casefold() for label in labels}),
                "alpha": agreement_on(items),
                **{status: statuses[status] for status in get_args(Status)},
                "failing": sum(item.fails for item in settled),
                "splits": by_split(settled),
                "origins": dict(Counter(enums.label(Origin, item.origin) for item in settled)),
            }
        )
    return rows


def print_summary(rows: Sequence[dict[str, Any]]) -> None:
    counts = ("items", "labellers", *get_args(Status))
    print_table(
        ["Signal", *(name.replace("_", " ").capitalize() for name in counts), "Alpha"],
        (
            [
                row["signal"],
                *(row[name] for name in counts),
                "-" if row["alpha"] is None else f"{row['alpha']:.2f}",
            ]
            for row in rows
        ),
    )
    if settled := [row for row in rows if row["settled"]]:
        print()
        print_table(
            ["Settled", "Origin", "Failing", *map(str.capitalize, SPLITS)],
            (
                [
                    row["signal"],
                    ", ".join(f"{count} {origin}" for origin, count in row["origins"].items()),
                    row["failing"],
                    *row["splits"].values(),
                ]
                for row in settled
            ),
            text_columns=2,
        )
