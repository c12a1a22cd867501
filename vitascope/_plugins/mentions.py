"""The modules and data files that a Python file names."""

# pathlib raises on some of the odd texts that code holds.
# ruff: noqa: PTH100, PTH112, PTH113, PTH207
import ast
import glob
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

DATA_SUFFIXES: tuple[str, ...] = (".json", ".yaml", ".yml", ".toml", ".csv", ".tsv")
DATA_SUFFIXES += (".jsonl", ".ndjson", ".txt", ".md", ".xml", ".parquet", ".pkl", ".xlsx")
_WRITING_MODE = re.compile(r"[wax][bt+]*|r[bt]?\+[bt]?")
_WRITERS = ("write_text", "write_bytes", "to_csv", "to_json")


class Mentions:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._nodes: list[ast.AST] = []
        with suppress(SyntaxError, ValueError):  # A compiled module, or one that is broken.
            self._nodes = list(ast.walk(ast.parse(file.read_bytes())))

    def imports(self) -> Iterator[tuple[Path | None, str]]:
        """Each name that may be a module's, with the folder that a relative import starts from."""
        for node in self._nodes:
            if isinstance(node, ast.Import):
                yield from ((None, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                folder = self._file.parents[: node.level][-1] if node.level else None
                prefix = f"{node.module}." if node.module else ""
                yield from ((folder, prefix + alias.name) for alias in node.names)

    def data_files(self) -> Iterator[Path]:
        """Those beside it, in a folder that it names, or in the working folder."""
        names = {_pattern(node) for node in self._nodes} - self._written()
        # What follows a folder that is worked out: `f"{HERE}/a.json"`, or `HERE + "/a.json"`.
        names |= {name.rpartition("*/")[2].lstrip("/") for name in names}
        here = self._file.parent
        folders = [here / name for name in names if name.isidentifier()]
        folders = [folder for folder in folders if os.path.isdir(folder)]
        for name in (name for name in names if name.endswith(DATA_SUFFIXES)):
            pattern = self._file.stem + name if name in DATA_SUFFIXES else name
            # Beside the code, `*.json` would take in tasks and results too.
            for folder in folders if name.startswith("*") else [here, Path.cwd(), *folders]:
                paths = (folder / found for found in glob.glob(pattern, root_dir=folder))
                yield from (Path(os.path.abspath(path)) for path in paths if os.path.isfile(path))

    def _written(self) -> set[str]:
        """The names of files that it writes, such as a log, which are no part of the world."""
        targets = [node for call in self._nodes for node in _target_of_write(call)]
        assigned: dict[str, list[ast.AST]] = {}
        for node in self._nodes:
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    assigned.setdefault(ast.unparse(target), []).append(node.value)
        written = set()
        while targets:
            for node in ast.walk(targets.pop()):
                written.add(_pattern(node))
                if isinstance(node, ast.Name | ast.Attribute):
                    targets += assigned.pop(ast.unparse(node), [])
        return {name for name in written if name.endswith(DATA_SUFFIXES)}


def _pattern(node: ast.AST) -> str:
    """A text in the code, with `*` for each blank of an f-string."""
    if isinstance(node, ast.JoinedStr):
        return "".join(_pattern(part) or "*" for part in node.values)
    value = node.value if isinstance(node, ast.Constant) else None
    return value if isinstance(value, str) and value.isprintable() else ""


def _target_of_write(node: ast.AST) -> list[ast.AST]:
    if not isinstance(node, ast.Call):
        return []
    called = ast.unparse(node.func).rpartition(".")[2]
    given = [*node.args, *(keyword.value for keyword in node.keywords)]
    if called == "open" and any(_WRITING_MODE.fullmatch(_pattern(value)) for value in given):
        return [node]
    if called in _WRITERS:
        return [node.func] if called.startswith("write") else [*given]
    return []
