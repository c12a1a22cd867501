"""Giving each world its own copy of the data that a plug-in hands to it."""

import copy
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from vitascope.domain import World


def unshared(value: Any) -> Any:
    """A deep copy, but for what has none, such as a connection."""
    try:
        return copy.deepcopy(value)
    except (TypeError, RuntimeError):
        if isinstance(value, Mapping):
            return {key: unshared(item) for key, item in value.items()}
        return list(map(unshared, value)) if isinstance(value, list) else value


def unshare(world: World) -> None:
    """Copy a world's data, since pydantic keeps the very objects that factories give it."""
    private = world.__pydantic_private__ or {}
    # Any other private attribute may be a client, which is meant to be shared.
    data = {k: v for k, v in private.items() if isinstance(v, dict | list | set | BaseModel)}
    fields, data = unshared([vars(world), data])
    vars(world).update(fields)
    private.update(data)
