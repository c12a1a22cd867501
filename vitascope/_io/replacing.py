"""Writing a file without losing the one that it replaces, or showing it to other users."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from vitascope._core.errors import InputError

PRIVATE, PUBLIC = 0o600, 0o666


def create_private(path: Path) -> None:
    """Create a file that only its owner can read. One that is there already keeps its mode."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        path.touch(PRIVATE, exist_ok=False)


@contextmanager
def replacing(path: Path, mode: int = PRIVATE) -> Iterator[TextIO]:
    """Write a file under another name and move it into place, so a failure keeps the old one.

    `mode` is for a new file. One that is replaced keeps its own.
    """
    try:
        if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
            with path.open("w", encoding="utf-8", newline="") as stream:
                yield stream
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
        try:
            draft.touch(PRIVATE if target.exists() else mode)
            with draft.open("w", encoding="utf-8", newline="") as stream:
                yield stream
            if target.exists():
                with suppress(PermissionError):  # Only its members may give a file to a group.
                    os.chown(draft, -1, target.stat().st_gid)
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
