"""Sends Claude's reply back with its blocks in their order, which litellm would change.

litellm puts all thinking first, and Anthropic refuses a signed reply that has been rearranged.
"""

from collections.abc import Iterable
from typing import Any

KEY = "claude_blocks"
_Block = dict[str, Any]


def keep(message: dict[str, Any], blocks: list[_Block]) -> None:
    """Keep the blocks in the message, if a thought follows anything else."""
    thoughts = ["thinking" in block["type"] for block in blocks]
    if thoughts != sorted(thoughts, reverse=True):
        message[KEY] = blocks


def put_back(body: dict[str, Any], kept: Iterable[list[_Block]]) -> None:
    by_marks = {_marks(blocks): blocks for blocks in kept}
    for message in body["messages"]:
        if message["role"] == "assistant" and isinstance(message["content"], list):
            message["content"] = by_marks.get(_marks(message["content"]), message["content"])


def _marks(blocks: list[_Block]) -> frozenset[str]:
    """The signatures and call ids, which tell one reply from any other."""
    return frozenset(b[name] for b in blocks for name in ("signature", "data", "id") if name in b)
