"""Checking an output file before the work that fills it is paid for."""

import os
from pathlib import Path

from vitascope._core.errors import InputError
from vitascope._io.store_location import parse_location


def require_writable(path: Path, store: str) -> None:
    target = path.resolve()
    location = store and parse_location(store)
    if isinstance(location, Path) and target == location.resolve():
        raise InputError(f"will not write over the store, {path}")
    if target.exists() and not target.is_file():
        return  # A pipe or a device.
    folder = next(parent for parent in target.parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"cannot write {path}: {folder} is not a folder that can be written to")
