"""The table of role by fault, read from the page that users read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import fake_llm

from faults.workplace import ROOT
from vitascope._core.usage import ROLES

MAX_RETRIES = 2
MAX_ERRORS = 4
_TRIES = {"`max_retries` + 1": MAX_RETRIES + 1, "`--max-errors`": MAX_ERRORS}


class Cell(NamedTuple):
    fault: str
    role: str
    tries: int
    ending: str
    """A verdict, and the blame for an invalid one."""


def cells() -> Iterator[Cell]:
    page = (ROOT / "docs/reference/failure-handling.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| [^|]+ \(`([\w-]+)`\) \|(.*)\|$", page, re.MULTILINE)
    if unlike := {fault for fault, _ in rows} ^ set(fake_llm.FAULTS):
        raise SystemExit(
            f"docs/reference/failure-handling.md and the scripted server differ in {sorted(unlike)}"
        )
    for fault, rest in rows:
        tries, *endings = map(str.strip, rest.split("|"))
        for role, ending in zip(ROLES, endings, strict=True):
            if ending:
                yield Cell(fault, role, _TRIES.get(tries) or int(tries), ending.replace("`", ""))
