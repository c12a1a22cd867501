"""Answers that were paid for, kept as they come, so that a stopped command repeats none."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vitascope._core.errors import InputError
from vitascope._io.replacing import create_private


class AnswerCache:
    """Only a cache: deleting its file loses no result."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._errors():
            create_private(path)
            self._database = sqlite3.connect(path, timeout=60, isolation_level=None)
            self._database.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS answers_1 (key TEXT PRIMARY KEY, answer BLOB)"
            )

    def find(self, key: str) -> bytes | None:
        with self._errors():
            rows = self._database.execute("SELECT answer FROM answers_1 WHERE key = ?", [key])
            return next((bytes(answer) for (answer,) in rows), None)

    def keep(self, key: str, answer: bytes) -> None:
        with self._errors():
            self._database.execute("REPLACE INTO answers_1 VALUES (?, ?)", [key, answer])

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"cannot keep answers in {self._path}: {error}") from None
