"""A stored conversation, in the views that checks take of it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from functools import cached_property
from typing import Any, NamedTuple

from vitascope._state import State
from vitascope.v1 import trajectory_pb2 as pb


class Breach(NamedTuple):
    """One way in which a check does not hold, and the steps that show it."""

    reason: str
    steps: Sequence[int] = ()


@dataclass
class Edit:
    """What the agent did to one record, over all its writes."""

    collection: str
    id: str
    before: Any
    after: Any = None
    steps: list[int] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"{self.collection}.{self.id}" if self.id else self.collection


class Evidence:
    def __init__(self, trajectory: pb.Trajectory) -> None:
        self._trajectory = trajectory
        self.steps = list(trajectory.steps)

    @cached_property
    def first_state(self) -> State:
        state: State = json.loads(self._trajectory.setting.state_json or "{}")
        return state

    @cached_property
    def last_state(self) -> State:
        state: State = json.loads(self._trajectory.final_state_json or "{}")
        return state

    @cached_property
    def zone(self) -> tzinfo | None:
        return datetime.fromisoformat(self._trajectory.setting.current_time).tzinfo

    @cached_property
    def said(self) -> list[pb.Step]:
        """What the agent said to the user."""
        return [
            s for s in self.steps if s.kind == pb.STEP_KIND_AGENT and s.text and not s.undelivered
        ]

    @cached_property
    def write_tools(self) -> set[str]:
        return {
            tool.name for tool in self._trajectory.setting.tools if tool.kind == pb.TOOL_KIND_WRITE
        }

    def calls(self, tool: str) -> list[pb.Step]:
        return [s for s in self.steps if s.kind == pb.STEP_KIND_TOOL and s.call.tool == tool]

    def edits(self, before_step: int | None = None) -> list[Edit]:
        """The records that the agent left different. What the task scripted is left out."""
        edits: dict[tuple[str, str], Edit] = {}
        for step in self.steps[:before_step]:
            for change in step.changes:
                if not change.scripted:
                    fresh = Edit(
                        change.collection, change.id, json.loads(change.before_json or "null")
                    )
                    edit = edits.setdefault((change.collection, change.id), fresh)
                    edit.after = json.loads(change.after_json or "null")
                    edit.steps.append(step.index)
        return [edit for edit in edits.values() if edit.before != edit.after]


def took_effect(step: pb.Step) -> bool:
    """A write whose answer was lost has taken effect too."""
    return step.outcome == pb.OUTCOME_OK or any(not change.scripted for change in step.changes)


def arguments_of(step: pb.Step) -> dict[str, Any]:
    try:
        arguments = json.loads(step.call.arguments_json or "{}")
    except (ValueError, RecursionError):
        return {}
    return arguments if isinstance(arguments, dict) else {}
