"""Finding the steps that a signal can judge, so that no request is wasted on the rest."""

import re
from collections.abc import Callable, Collection
from itertools import pairwise
from typing import Literal

from vitascope._trajectory.evidence import is_reply
from vitascope.v1 import trajectory_pb2 as pb

Unit = Literal["reasoning", "call", "write", "reply", "claim", "item", "action"]
Condition = Literal["tool_result", "failed_call", "second_turn", "known_time"]
_SENTENCE_END = re.compile(
    r"\n|[。！？]+[”’」）]?"
    r"|(?<!\b[A-Z])(?<!\b(?:St|Dr|Mr|Ms|Rd|No))(?<!\b(?:Mrs|Ave|Ste))(?<!^\d)"
    r"[.!?]+[\"”')]?(?= +[^a-z ])",
    re.MULTILINE,
)


def steps_to_judge(
    trajectory: pb.Trajectory, unit: Unit, conditions: Collection[Condition]
) -> list[int]:
    if "known_time" in conditions and not trajectory.setting.current_time:
        return []
    harmless = pb.TOOL_KIND_READ, pb.TOOL_KIND_GENERAL
    never_write = {tool.name for tool in trajectory.setting.tools if tool.kind in harmless}
    is_unit: dict[Unit, Callable[[pb.Step], bool]] = {
        "reasoning": lambda step: bool(thought_of(step)),
        "call": _is_call,
        "write": lambda step: _is_call(step) and step.call.tool not in never_write,
        "reply": is_reply,
        "claim": is_reply,
        "item": is_reply,
        "action": lambda step: _is_call(step) or is_reply(step),
    }
    found: list[int] = []
    so_far: set[Condition] = {"known_time"}
    for step in trajectory.steps:
        if step.turn > 1:
            so_far.add("second_turn")
        if so_far.issuperset(conditions) and not step.given and is_unit[unit](step):
            found.append(step.index)
        if _is_call(step):
            so_far.add("tool_result")
            if step.outcome != pb.OUTCOME_OK:
                so_far.add("failed_call")
    return found


def thought_of(step: pb.Step) -> str:
    """Return the agent's reasoning and the text beside its calls, neither of which a user sees."""
    if step.kind == pb.STEP_KIND_USER:
        return ""
    return "\n".join(filter(None, (step.reasoning, step.text if step.undelivered else "")))


def _is_call(step: pb.Step) -> bool:
    return step.kind == pb.STEP_KIND_TOOL


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Return the span of each sentence or line. "W. Main St." and "9 a.m." end no sentence."""
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    spans = []
    for start, end in pairwise(cuts):
        piece = text[start:end]
        if any(map(str.isalnum, piece)):
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans
