"""Where a file of references stands."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, get_args

from judge_service.labels.agreement import Standing, agreement_on, standing_of, votes_on
from judge_service.labels.references import subject_of
from vitascope._core import enums
from vitascope.v1.reference_pb2 import Origin, Reference, Split
from vitascope_cli.render.terminal import print_table

SPLITS = [enums.label(Split, split) for split in Split.values() if split]


def by_split(references: Sequence[Reference]) -> dict[str, int]:
    counts = Counter(enums.label(Split, reference.split) for reference in references)
    return {split: counts[split] for split in SPLITS}


def summarise(references: Sequence[Reference]) -> list[dict[str, Any]]:
    subjects = defaultdict(list)
    for reference in references:
        subjects[subject_of(reference)].append(reference)
    rows = []
    for subject, items in sorted(subjects.items()):
        standings = Counter(map(standing_of, items))
        settled = [item for item in items if item.HasField("fails")]
        labels = [label for item in items for label, _ in votes_on(item) if not label.expert]
        rows.append(
            {
                "signal": subject,
                "items": len(items),
                "labellers": len({label.labeller.casefold() for label in labels}),
                "alpha": agreement_on(items),
                **{standing: standings[standing] for standing in get_args(Standing)},
                "failing": sum(item.fails for item in settled),
                "splits": by_split(settled),
                "origins": dict(Counter(enums.label(Origin, item.origin) for item in settled)),
            }
        )
    return rows


def print_summary(rows: Sequence[dict[str, Any]]) -> None:
    counts = ("items", "labellers", *get_args(Standing))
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
