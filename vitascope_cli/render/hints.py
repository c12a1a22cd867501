"""Writes commands to suggest, in a form that can be pasted."""

import os
import shlex
import shutil
import sys

import click
from click.core import ParameterSource


def command_line(*words: str) -> str:
    return shlex.join([_program(), *words, *_where()])


def how_to_settle(run: str) -> str:
    """Return the command that has a judge decide what code has left undecided."""
    return command_line("grade", run, "--evaluator-llm", "MODEL")


def _program() -> str:
    """Return how to call this program, which is not on the PATH after `make run`."""
    is_off_path = sys.argv[0].endswith("/vitascope") and not shutil.which("vitascope")
    return min(sys.argv[0], os.path.relpath(sys.argv[0]), key=len) if is_off_path else "vitascope"


def _where() -> list[str]:
    context = click.get_current_context()
    for name in ("server", "store"):
        given = context.params.get(name, "")
        # A database's URL may hold a password.
        if context.get_parameter_source(name) == ParameterSource.COMMANDLINE:
            return [f"--{name}", "URL" if "@" in given else given]
    return []
