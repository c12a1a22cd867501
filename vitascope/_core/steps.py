"""Steps seen as the chat messages that they came from."""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from vitascope.v1.trajectory_pb2 import (
    REPLY_FLAW_CUT_OFF,
    REPLY_FLAW_FILTERED,
    STEP_KIND_TOOL,
    STEP_KIND_USER,
    Step,
)

FLAWS = {
    REPLY_FLAW_CUT_OFF: "cut off at the limit on tokens",
    REPLY_FLAW_FILTERED: "stopped by the provider's content filter",
}


@dataclass(frozen=True)
class Batch:
    """One message of the user or the agent. Each of its calls has a result message too."""

    steps: list[Step]

    @property
    def first(self) -> Step:
        return self.steps[0]

    @property
    def from_user(self) -> bool:
        return self.first.kind == STEP_KIND_USER

    @property
    def text(self) -> str:
        return "" if self.first.kind == STEP_KIND_TOOL else self.first.text

    @property
    def calls(self) -> list[Step]:
        return [step for step in self.steps if step.kind == STEP_KIND_TOOL]

    @property
    def is_empty(self) -> bool:
        return not (self.text or self.calls or self.first.stop or self.first.unrun_calls)


def batches(steps: Iterable[Step]) -> Iterator[Batch]:
    """The messages of a conversation. An empty reply is on record, but it is no message."""
    for _, group in groupby(steps, key=lambda step: step.batch):
        batch = Batch(list(group))
        if not batch.is_empty:
            yield batch


def append_step(steps: list[Step], step: Step, *, new_batch: bool) -> Step:
    """Give a step its index, turn and batch, and add it."""
    step.index = len(steps)
    step.turn = (steps[-1].turn if steps else 0) + (step.kind == STEP_KIND_USER)
    step.batch = steps[-1].batch + new_batch if steps else 0
    steps.append(step)
    return step


def _finite(text: str) -> float:
    # Python reads NaN, and 1e999 as infinity. Neither could be written as JSON again.
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)


def parsed_arguments(text: str) -> dict[str, Any] | None:
    """A call's arguments, or None if what the agent wrote is not a JSON object."""
    try:
        arguments = _DECODER.decode(text or "{}")
    except (ValueError, RecursionError):
        return None
    return arguments if isinstance(arguments, dict) else None
