"""What changed between two states, record by record."""

from collections.abc import Iterator
from typing import Any

from vitascope._core.state import State, records_of
from vitascope._core.text import to_json
from vitascope.v1.trajectory_pb2 import Change


def changes_between(before: State, after: State) -> Iterator[Change]:
    for collection, part in after.items():
        if before[collection] == part:
            continue
        was, now = records_of(before[collection]), records_of(part)
        if ("" in was) != ("" in now):  # An empty mapping or list looks like a collection.
            was, now = {"": before[collection]}, {"": part}
        for key in was | now:
            if was.get(key) != now.get(key):
                yield _change(collection, key, was.get(key), now.get(key))


def _change(collection: str, key: str, before: Any, after: Any) -> Change:
    return Change(
        collection=collection,
        id=key,
        before_json="" if before is None else to_json(before),
        after_json="" if after is None else to_json(after),
    )
