"""The named things of a world, such as shops and their products, and which a message refers to."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from vitascope._core.state import State, ids_of, records_of

_NAME_FIELD = re.compile(r"(^|_)(name|title)$|^(flight|train)_number$|^(room|seat|ticket)_type$")
_WORD = re.compile(r"[a-z0-9]+|[^\W\x00-\x7f]+")
_CAPITALISED = re.compile(r"\b[A-Z]\w*", re.ASCII)
_SHORTEST_WORD = 3
# "Salice" is enough of "Trattoria Salice", and 铜锅 of 铜锅涮肉坊.
_ENOUGH = 0.25


@dataclass(frozen=True, eq=False)
class Item:
    kind: str
    """The collection or field that holds it. Items of one kind are alternatives."""
    id: str
    name: str
    record: dict[str, Any]
    is_nested: bool
    """It is held by another item, as a product is by its shop."""

    @cached_property
    def parts(self) -> frozenset[str]:
        return parts_of(self.name)

    @cached_property
    def is_proper(self) -> bool:
        return self.parts == parts_of(" ".join(_CAPITALISED.findall(self.name)))


class Catalogue:
    def __init__(self, state: State) -> None:
        self._by_id: dict[str, list[Item]] = defaultdict(list)
        for collection, part in state.items():
            for key, record in records_of(part).items():
                if key and isinstance(record, dict):
                    self._add(collection, key, record, is_nested=False)
        self.items = [item for items in self._by_id.values() for item in items]

    def with_ids(self, ids: Iterable[str]) -> list[Item]:
        return [item for id_ in dict.fromkeys(ids) for item in self._by_id.get(id_, ())]

    def named_in(self, text: str) -> set[Item]:
        """Return the items whose whole name is in the text."""
        parts = parts_of(text)
        return {item for item in self.items if item.parts and item.parts <= parts}

    def referred_to_in(self, text: str) -> set[Item]:
        """Return the items named in whole, or by a part that fits no alternative better."""
        parts = parts_of(text)
        capitals = parts_of(" ".join(_CAPITALISED.findall(text)))
        # "A table" does not refer to Tide Table.
        found = {
            item: item.parts & (capitals if item.is_proper and item.parts - parts else parts)
            for item in self.items
            if item.parts & parts
        }
        shares = {item: len(words) / len(item.parts) for item, words in found.items()}
        best: dict[str, float] = defaultdict(float)
        for item, share in shares.items():
            best[item.kind] = max(best[item.kind], share)
        return {
            item
            for item, share in shares.items()
            if share >= _ENOUGH
            and (
                share == best[item.kind] >= 2 * _ENOUGH
                or any(self._uses[item.kind, part] == 1 for part in found[item])
            )
        }

    @cached_property
    def _uses(self) -> Counter[tuple[str, str]]:
        """How many different names of a kind have each part."""
        names = {(item.kind, item.parts) for item in self.items}
        return Counter((kind, part) for kind, parts in names for part in parts)

    def _add(self, kind: str, id_: str, record: dict[str, Any], *, is_nested: bool) -> None:
        name = next((v for k, v in record.items() if _is_name(k, v)), None)
        if name and not any(known.kind == kind for known in self._by_id.get(id_, ())):
            self._by_id[id_].append(Item(kind, id_, name, record, is_nested))
        for field, value in record.items():
            for nested in value if isinstance(value, list) else ():
                for nested_id in [other for other in ids_of(nested) if other not in ("", id_)][:1]:
                    self._add(field, nested_id, nested, is_nested=True)


def _is_name(field: str, value: Any) -> bool:
    return isinstance(value, str) and len(value) > 1 and bool(_NAME_FIELD.search(field))


def parts_of(text: str) -> frozenset[str]:
    """Split text into singular Latin words, and other scripts into pairs of characters."""
    parts: set[str] = set()
    for word in _WORD.findall(unicodedata.normalize("NFKC", text).casefold()):
        if not word.isascii():
            parts.update(word[n : n + 2] for n in range(len(word) - 1))
        elif len(word) >= _SHORTEST_WORD and word not in ("the", "and", "with", "for"):
            parts.add(word.removesuffix("s"))
    return frozenset(parts)
