"""A line for each group of rollouts. Programs rely on these keys, so they are only added to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import TextIO

from vitascope._chat import agent_prompt
from vitascope._core import enums
from vitascope._core.splits import split_of
from vitascope._core.steps import Batch
from vitascope._core.text import STOP_TOKEN, Json, to_json
from vitascope._formats.results.report_json import task_json
from vitascope._rewards.formula import Formula, Reward
from vitascope._rewards.groups import advantages
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import Run, Trial
from vitascope.v1.reference_pb2 import Split

FORMAT_VERSION = 1


@dataclass
class Group:
    name: str
    trials: list[Trial] = field(default_factory=list)
    rewards: list[Reward] = field(default_factory=list)

    @property
    def split(self) -> str:
        return enums.label(Split, split_of(self.name))

    @property
    def values(self) -> list[float]:
        return [reward.value for reward in self.rewards if reward.value is not None]

    def rollouts(self) -> list[tuple[Trial, Reward, float | None]]:
        """Each with its advantage."""
        gains = advantages([reward.value for reward in self.rewards])
        return list(zip(self.trials, self.rewards, gains, strict=True))


def rollout_json(trial: Trial, reward: Reward, advantage: float | None) -> Json:
    return task_json(trial.task) | {
        "trial": trial.number,
        "reward": reward.value,
        "parts": reward.parts,
        "guardrail_failures": reward.guardrail_failures,
        "advantage": advantage,
    }


def write_groups(output: TextIO, run: Run, formula: Formula, groups: Iterable[Group]) -> int:
    """Rollouts with no reward are left out, so that none is read as 0. Gives the lines written."""
    rewarded = [group for group in groups if group.values]
    for group in rewarded:
        line = {
            "format_version": FORMAT_VERSION,
            "run": run.name,
            "group": group.name,
            "split": group.split,
            "weights": formula.weights,
            "rollouts": [
                rollout_json(trial, reward, advantage) | _conversation(run, trial)
                for trial, reward, advantage in group.rollouts()
                if reward.value is not None
            ],
        }
        output.write(to_json(line) + "\n")
    return len(rewarded)


def _conversation(run: Run, trial: Trial) -> Json:
    trajectory, kind = trial.trajectory, run.settings.agent.kind
    setting, system = trajectory.setting, trajectory.agent_instructions
    is_ours = kind in agent_prompt.KINDS and not trial.imported
    if is_ours and not system:
        system = agent_prompt.own_prompt(kind, setting)
    messages: list[Json] = [{"role": "system", "content": system}] if system else []
    for _, steps in groupby(trajectory.steps, key=lambda step: step.batch):
        messages += _messages(Batch(list(steps)), stop=STOP_TOKEN if is_ours else "")
    return {"messages": messages, "tools": list(map(agent_prompt.as_function, setting.tools))}


def _messages(batch: Batch, stop: str) -> Iterator[Json]:
    """Unlike a model's own history, this keeps empty replies, stops and calls that never ran."""
    if batch.from_user:
        yield {"role": "user", "content": batch.text}
        return
    first = batch.first
    text = f"{batch.text} {stop}".strip() if first.stop else batch.text
    message: Json = {"role": "assistant", "content": text}
    if first.reasoning:
        message["reasoning_content"] = first.reasoning
    if first.given:
        message["weight"] = 0
    asked = [*(step.call for step in batch.calls), *first.unrun_calls]
    calls = [_call(call, f"call_{first.index}_{n}") for n, call in enumerate(asked)]
    yield message | ({"tool_calls": calls} if calls else {})
    for step, call in zip(batch.calls, calls, strict=False):
        if step.outcome or step.text:
            yield {"role": "tool", "tool_call_id": call["id"], "content": step.text}


def _call(call: pb.ToolCall, spare_id: str) -> Json:
    function = {"name": call.tool, "arguments": call.arguments_json or "{}"}
    return {"id": call.id or spare_id, "type": "function", "function": function}
