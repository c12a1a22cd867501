"""Reasoning and data as a model writes them into its text."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

from vitascope._core.text import to_json

_THOUGHT = re.compile(
    r"\s*<(think|thinking|scratch_pad|REASONING_SCRATCHPAD)>(.*?)(?:</\1>|\Z)", re.DOTALL
)
_BETWEEN_VALUES = re.compile(r"(?:[\s,]|\\n|</?tool_call>)*")
# Glaive puts a call's arguments in single quotes, whatever they hold.
_QUOTED_ARGUMENTS = re.compile(r"""(\{"name": *"[^"]*", *"arguments": *)'(.*)'\s*\}""", re.DOTALL)
_LONGEST_LITERAL = 100_000
_DECODER = json.JSONDecoder(strict=False)


def split_thought(text: str) -> tuple[str, str]:
    """The reasoning that a text begins with, and the rest."""
    found = _THOUGHT.match(text)
    return (found[2].strip(), text[found.end() :].strip()) if found else ("", text)


def objects_in(text: str) -> list[dict[str, Any]]:
    """Objects in JSON or Python, listed or one after another. None if there is anything else."""
    if found := _QUOTED_ARGUMENTS.fullmatch(text.strip()):
        text = found[1] + found[2].replace("\\'", "'") + "}"
    values = _json_values(text) or _python_values(text)
    objects = [each for v in values for each in (v if isinstance(v, list) else [v])]
    return objects if all(isinstance(each, dict) for each in objects) else []


def _json_values(text: str) -> list[Any]:
    values, at = [], 0
    try:
        while (gap := _BETWEEN_VALUES.match(text, at)) and gap.end() < len(text):
            value, at = _DECODER.raw_decode(text, gap.end())
            values.append(value)
    except ValueError:
        return []
    return values


def _python_values(text: str) -> list[Any]:
    text = text.strip().removeprefix("\\n").removesuffix("\\n")
    if text.startswith(("{", "[")) and len(text) < _LONGEST_LITERAL:
        with suppress(ValueError, SyntaxError, TypeError, MemoryError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return [json.loads(to_json(ast.literal_eval(text)))]
    return []
