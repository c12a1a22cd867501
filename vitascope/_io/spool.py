"""A list that may be too large for memory, such as the conversations of an import.

A temporary SQLite table made imports slower, and shelve and diskcache far slower.
"""

import pickle
import tempfile
import weakref
from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import IO, Any, TypeVar

from vitascope._core.errors import VitascopeError

_Item = TypeVar("_Item")
_BYTES_IN_MEMORY = 2**20


class Spool(Sequence[_Item]):
    """Keeps its items in a private temporary file, for 8 bytes of memory each.

    Each read gives a new copy, so a change to an item is not kept.
    """

    def __init__(self, items: Iterable[_Item] = ()) -> None:
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, _discard, self._file)
        self._starts = array("q", [0])
        self.extend(items)

    def append(self, item: _Item) -> int:
        """Add an item and return its index."""
        data = pickle.dumps(item)
        try:
            self._file.seek(self._starts[-1])
            self._file.write(data)
            self._file.flush()
        except OSError as error:
            raise VitascopeError(
                f"cannot write a temporary file: {error.strerror}; TMPDIR chooses its folder"
            ) from None
        self._starts.append(self._starts[-1] + len(data))
        return len(self) - 1

    def extend(self, items: Iterable[_Item]) -> None:
        for item in items:
            self.append(item)

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: int) -> _Item:  # type: ignore[override]  # No slices.
        index = range(len(self))[index]
        start, end = self._starts[index : index + 2]
        self._file.seek(start)
        item: _Item = pickle.loads(self._file.read(end - start))
        return item


def _discard(file: IO[Any]) -> None:
    with suppress(OSError):  # On a full disk, closing tries the failed write again.
        file.close()
