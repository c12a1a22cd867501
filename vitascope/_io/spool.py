"""A list that may be too large for memory, such as the conversations of an import."""

import pickle
import sqlite3
import weakref
from collections.abc import Iterable, Sequence
from typing import TypeVar

from vitascope._core.errors import VitascopeError

_Item = TypeVar("_Item")
# A database with no name is a private temporary file, which is made once the cache is full.
_SETUP = """PRAGMA journal_mode = OFF; PRAGMA cache_size = -1024;
    CREATE TABLE items (item BLOB); BEGIN"""


class Spool(Sequence[_Item]):
    """Keeps its items in a temporary SQLite database. Each read gives a new copy."""

    def __init__(self, items: Iterable[_Item] = ()) -> None:
        self._database, self._length = sqlite3.connect("", check_same_thread=False), 0
        weakref.finalize(self, self._database.close)
        self._database.executescript(_SETUP)
        self.extend(items)

    def append(self, item: _Item) -> int:
        """Add an item and return its index."""
        try:
            self._database.execute("INSERT INTO items VALUES (?)", [pickle.dumps(item)])
        except sqlite3.OperationalError as error:
            raise VitascopeError(
                f"cannot write a temporary file: {error}; TMPDIR chooses its folder"
            ) from None
        self._length += 1
        return self._length - 1

    def extend(self, items: Iterable[_Item]) -> None:
        for item in items:
            self.append(item)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> _Item:  # type: ignore[override]  # No slices.
        row = range(1, self._length + 1)[index]
        (data,) = self._database.execute("SELECT item FROM items WHERE rowid = ?", [row]).fetchone()
        item: _Item = pickle.loads(data)
        return item
