"""The files that a plug-in is made of, so that a run can tell when it has changed."""

# `resolve` would miss a link that is later pointed at a new file.
# ruff: noqa: PTH100, PTH113
import os
import sys
import sysconfig
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, lru_cache
from hashlib import file_digest
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from vitascope._core.text import fingerprint
from vitascope._plugins.mentions import DATA_SUFFIXES, Mentions

_PACKAGE = Path(__file__).parents[1]
_OURS = _PACKAGE, _PACKAGE.with_name("world_service"), _PACKAGE.with_name("judge_service")
_PYTHONS = Path(sysconfig.get_path("stdlib"))
_used: ContextVar[set[Path] | None] = ContextVar("used", default=None)
_written: set[Path] = set()
"""Data files written here since loading. A tool's own log must not stop its run."""


def is_local(file: Path) -> bool:
    """Whether it belongs to neither Python, Vitascope nor an installed package."""
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
    is_foreign = is_installed or any(map(file.is_relative_to, (_PYTHONS, *_OURS)))
    return not is_foreign and os.path.isfile(file)


@contextmanager
def noting_files() -> Iterator[set[Path]]:
    """Collects the files that the block reads or runs."""
    _listen()
    used: set[Path] = set()
    token = _used.set(used)
    try:
        yield used
    finally:
        _used.reset(token)


@cache
def _listen() -> None:
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open":
        name, is_write = arguments[0], arguments[2] & (os.O_WRONLY | os.O_RDWR)
    elif event == "os.rename":
        name, is_write = arguments[1], True
    elif event == "exec":
        name, is_write = getattr(arguments[0], "co_filename", None), False
    else:
        return
    if isinstance(name, str | bytes | os.PathLike):
        name = os.fsdecode(name)
        if is_write and name.endswith(DATA_SUFFIXES):
            _written.add(Path(os.path.abspath(name)))
        elif not is_write and (used := _used.get()) is not None:
            used.add(Path(os.path.abspath(name)))


class Sources:
    def __init__(self, file: Path | None, modules: Collection[str], used: Collection[Path]) -> None:
        """`modules` define the plug-in, so their packages count even if they are installed.

        `used` is what loading it read or ran.
        """
        roots = [path for name in modules for path in _files_of(name)]
        roots += [Path(os.path.abspath(file))] if file else []
        roots = [path for path in roots if not any(map(path.is_relative_to, _OURS))]
        self._packages = [path.parent if path.stem == "__init__" else path for path in roots]
        code = self._with_imports([*roots, *(path for path in used if path.suffix == ".py")])
        folders = [Path.cwd(), *(path.parent for path in code)]
        loaded = {path for path in used if self._is_own(path) and _is_data(path, folders)}
        # What is in memory stays as it was loaded, whatever becomes of its file.
        self._loaded = fingerprint(
            *sorted(fingerprint(path.read_bytes().replace(b"\r\n", b"\n")) for path in code),
            *sorted(map(_fingerprint_now, loaded)),
        )
        named = {path for mentions in code.values() for path in mentions.data_files()}
        _written.difference_update(named)
        self._read_later = {path: _fingerprint_now(path) for path in named - loaded}

    def fingerprint(self) -> str:
        """Where the files lie makes no difference."""
        later = (
            first if path in _written else _fingerprint_now(path)
            for path, first in self._read_later.items()
        )
        return fingerprint(self._loaded, *sorted(later))

    def _is_own(self, path: Path) -> bool:
        is_in_package = any(map(path.is_relative_to, self._packages))
        return os.path.isfile(path) if is_in_package else is_local(path)

    def _with_imports(self, files: list[Path]) -> dict[Path, Mentions]:
        """By reading them, since a tool may import a module only when it is called."""
        found: dict[Path, Mentions] = {}
        while files:
            if (file := files.pop()) not in found and self._is_own(file):
                found[file] = mentions = Mentions(file)
                for folder, name in mentions.imports():
                    files += _files_under([folder], name.split(".")) if folder else _files_of(name)
        return found


def _files_of(module: str) -> list[Path]:
    """The files that importing it would run, found without running any."""
    top, *rest = module.split(".")
    with suppress(ImportError, ValueError):
        if spec := find_spec(top):
            folders = [Path(os.path.abspath(f)) for f in spec.submodule_search_locations or ()]
            own = [Path(os.path.abspath(spec.origin))] if spec.origin else []
            return [*own, *_files_under(folders, rest)]
    return []


def _files_under(folders: list[Path], names: list[str]) -> list[Path]:
    files = []
    for name in names:
        files += [folder / f"{name}.py" for folder in folders]
        folders = [folder / name for folder in folders]
        files += [folder / "__init__.py" for folder in folders]
    return files


def _is_data(path: Path, folders: Iterable[Path]) -> bool:
    """Hidden files, such as `.env`, hold keys, and these may change during a run."""
    if path.suffix in (".py", ".pyc") or path.name.startswith("."):
        return False
    near = (path.relative_to(f) for f in folders if f != f.parent and path.is_relative_to(f))
    is_near = any(not any(part.startswith(".") for part in way.parts) for way in near)
    is_in_sight = not any(part.startswith(".") for part in path.parts)
    return is_near or (is_in_sight and path.suffix in DATA_SUFFIXES)


def _fingerprint_now(path: Path) -> str:
    try:
        status = path.stat()
        return _fingerprint_of(path, status.st_mtime_ns, status.st_size)
    except OSError:
        return ""


@lru_cache(maxsize=4096)
def _fingerprint_of(path: Path, modified: int, size: int) -> str:
    with path.open("rb") as file:
        return fingerprint(os.fsencode(path.name), file_digest(file, "sha256").digest())
