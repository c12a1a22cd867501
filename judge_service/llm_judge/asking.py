"""Asking a judge's model until its answer parses. An answer is never guessed or repaired."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import ValidationError

from vitascope._core.errors import validation_message
from vitascope._core.steps import FLAWS
from vitascope._llm import ChatModel, Message, ModelError
from vitascope.v1.diagnosis_pb2 import Question
from vitascope.v1.trajectory_pb2 import Window

_Answer = TypeVar("_Answer")
_TRIES = 3


class UnreadableError(Exception):
    """The reply is not the answer that was asked for."""


class JudgeFailure(Exception):
    """The judge's model gave no usable answer, so there is no verdict."""


async def ask(
    model: ChatModel,
    record: Window | Question,
    read: Callable[[str], _Answer],
    *,
    complain: Callable[[str], str],
    schema: dict[str, Any] | None,
    seed: int = 0,
) -> _Answer:
    """Send the prompts in `record` and return what `read` makes of the reply.

    An unreadable reply is answered with `complain`. `record` gets the last reply and the usage,
    even if this raises `JudgeFailure`.
    """
    question: list[Message] = [
        {"role": "system", "content": record.system_prompt},
        {"role": "user", "content": record.user_prompt},
    ]
    messages = question
    for attempt in range(_TRIES):
        try:
            reply = await model.complete(messages, record.usage, seed=seed + attempt, schema=schema)
        except ModelError as error:
            raise JudgeFailure(f"the judge's {error}") from None
        record.reply = reply.text
        try:
            return read(reply.text)
        except (UnreadableError, ValidationError) as error:
            problem = f"it was {FLAWS[reply.flaw]}" if reply.flaw else _problem(error)
        if reply.text:
            messages = [*question, reply.message, {"role": "user", "content": complain(problem)}]
    raise JudgeFailure(f"the judge's reply was unreadable {_TRIES} times: {problem}")


def _problem(error: Exception) -> str:
    return validation_message(error) if isinstance(error, ValidationError) else str(error)


def closed_object(**properties: Any) -> dict[str, Any]:
    """Build the JSON Schema of an object that has exactly these properties."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def json_object(reply: str) -> dict[str, Any]:
    """Parse the one JSON object in a reply, ignoring any code fence or prose around it."""
    try:
        text = reply[reply.index("{") : reply.rindex("}") + 1]
        document: dict[str, Any] = json.loads(text, object_pairs_hook=_once_each, strict=False)
    except (ValueError, RecursionError):
        raise UnreadableError("it is not one JSON object") from None
    return document


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        raise UnreadableError("it gives the same key twice")
    return mapping
