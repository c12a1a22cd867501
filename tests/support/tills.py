"""A team's own domain with one tool, whose body each test writes."""

import json

from tests.support.harness import load

_DOMAIN = '''\
import asyncio, os, subprocess, sys, time
from pathlib import Path
from typing import Any
from pydantic import Field, PrivateAttr, model_validator
from vitascope.domain import Domain, Record, Refusal, ToolError, World
def catalogue(language): return {{}}
{top}
class Till(World):
    cash: int = 0
    {fields}
till = Domain("till", Till, catalogue=catalogue)
@till.tool("write")
{kind} pay(world: Till, how: str = "") -> Any:
    """Pay."""
    world.cash += 1
    {body}
    return world.cash
'''
TASK = {
    "task_id": "t",
    "domain": "till",
    "user_request": "Pay",
    "initial_state": {"current_time": "2026-08-12 15:00"},
    "graders": {"outcome": [{"description": "Paid", "check": {"called": "pay"}}]},
    "solution": [{"pay": {}}, {"say": "Done."}],
}


def write_till(folder, body="", *, kind="def", top="", fields=""):
    """Gives the domain's file. Its task is beside it, in t.json."""
    folder.mkdir(exist_ok=True)
    (folder / "t.json").write_text(json.dumps(TASK))
    (folder / "till.py").write_text(_DOMAIN.format(body=body, kind=kind, top=top, fields=fields))
    return folder / "till.py"


def till_task():
    return load(TASK)
