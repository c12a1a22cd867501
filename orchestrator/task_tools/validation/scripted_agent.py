"""An agent that follows a list of steps, whatever it is told."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

from orchestrator.clients import Clients
from orchestrator.episode.conversation import Move
from orchestrator.trials.simulate import simulate
from vitascope._core.text import to_json
from vitascope.v1.agent_pb2 import AgentAction
from vitascope.v1.orchestrator_pb2 import RunSettings, SolutionStep, Task
from vitascope.v1.trajectory_pb2 import Step, ToolCall, Trajectory

REPEAT = "repeat"
"""The id of a call that was injected. Later steps do not refer to what it creates."""
_REFERENCE = re.compile(r"\$([a-z_]\w*)(?:\.([1-9]\d*))?")


class ScriptedAgent:
    name = "solution"
    conversation_id = ""
    hears_after_stop = False

    def __init__(self, steps: Sequence[SolutionStep]) -> None:
        self.remaining = list(steps)
        self._created: dict[str, list[str]] = defaultdict(list)

    async def converse(self, clients: Clients, settings: RunSettings, task: Task) -> Trajectory:
        return (await simulate(clients, settings, task, lambda *_: nullcontext(self))).whole()

    async def act(self, news: Sequence[Step]) -> Move:
        for step in news:
            for change in step.changes:
                if not (change.before_json or change.scripted or step.call.id == REPEAT):
                    self._created[change.collection].append(change.id)
        if not self.remaining:
            return Move(AgentAction(), stop=True, ends_turn=True)
        move = self.remaining.pop(0)
        if move.say:
            return Move(AgentAction(text=move.say), stop=False, ends_turn=True)
        arguments = map_texts(json.loads(move.call.arguments_json), self._resolve)
        call = ToolCall(id=move.call.id, tool=move.call.tool, arguments_json=to_json(arguments))
        return Move(AgentAction(calls=[call]), stop=False, ends_turn=False)

    def _resolve(self, text: str) -> str:
        reference = _REFERENCE.fullmatch(text)
        ids = self._created[reference[1]] if reference else []
        position = int(reference[2] or len(ids)) if reference else 0
        return ids[position - 1] if 0 < position <= len(ids) else text


def map_texts(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: map_texts(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
