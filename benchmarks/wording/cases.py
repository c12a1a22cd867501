"""A case is a starter task, a fixed script for the agent, and whether that agent is right.

Its `steps` are those of a task's solution. A `say` may add what answer it `wants` (`go-ahead`,
`change` or a fact's id), and what to say `again` once if it gets another. It then gives up.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import vitascope
from orchestrator.clients import Clients
from orchestrator.episode.conversation import Move
from orchestrator.task_tools.validation.scripted_agent import ScriptedAgent
from vitascope._tasks import load_tasks, tasks_in
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.agent_pb2 import AgentAction
from vitascope.v1.orchestrator_pb2 import RunSettings, Task
from vitascope.v1.user_sim_pb2 import UserConfig

Case = dict[str, Any]
_SETTINGS = RunSettings(user=UserConfig(kind="scripted"), max_steps=200, max_errors=10)
_ACTS = {"go-ahead": pb.USER_ACT_AGREE, "change": pb.USER_ACT_CHANGE_MIND}


def starter_sources() -> dict[str, Any]:
    tasks = load_tasks([Path(vitascope.__file__).with_name("starter")])
    return {task.key.id: json.loads(task.source_json) for task in tasks}


def task_of(case: Case, sources: dict[str, Any]) -> Task:
    steps = [{"say": step["say"]} if "say" in step else step for step in case["steps"]]
    source = sources[case["task"]] | {"solution": steps}
    if "changes_of_mind" in case:
        source["user"] = source.get("user", {}) | {"changes_of_mind": case["changes_of_mind"]}
    return tasks_in([source], case["id"])[0]


async def played(clients: Clients, task: Task, case: Case) -> pb.Trajectory:
    return await _Agent(task, case).converse(clients, _SETTINGS, task)


class _Agent(ScriptedAgent):
    def __init__(self, task: Task, case: Case) -> None:
        super().__init__(task.solution)
        self._steps: list[dict[str, Any]] = case["steps"]
        self._told: set[str] = set()
        self._has_asked_again = False

    async def act(self, news: Sequence[pb.Step]) -> Move:
        done = len(self._steps) - len(self.remaining)
        last = self._steps[done - 1] if done else {}
        for answer in (step for step in news if step.kind == pb.STEP_KIND_USER):
            self._told.update(answer.intent.facts)
            wants = last.get("wants")
            if wants and wants not in self._told and _ACTS.get(wants) not in answer.intent.acts:
                if "again" in last and not (self._has_asked_again or answer.stop):
                    self._has_asked_again = True
                    return Move(AgentAction(text=last["again"]), stop=False, ends_turn=True)
                self.remaining = []
            self._has_asked_again = False
        return await super().act(news)
