# mypy: ignore-errors
"""The benchmark's trial as an Inspect AI task. It runs in Inspect's own environment.

Inspect has less to do than Vitascope: prompts and tool results are canned, and there is no world,
state check or diagnosis. The canned text stays out of the samples, so that it is not logged twice.
"""

import json
from pathlib import Path
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessage,
    ChatMessageSystem,
    ChatMessageUser,
    GenerateConfig,
    Model,
    execute_tools,
    get_model,
)
from inspect_ai.scorer import Score, Scorer, Target, accuracy, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolDef, ToolParams
from inspect_ai.util import store

TRIALS = json.loads(Path(__file__).with_name("trials.json").read_bytes())
STOP = "###STOP###"


def canned(name: str, description: str, parameters: dict[str, Any]) -> ToolDef:
    async def execute(**kwargs: Any) -> str:
        return TRIALS[store().get("task")]["outputs"][name]

    return ToolDef(execute, name, description, ToolParams(**parameters), max_output=0)


def model(role: str) -> Model:
    return get_model(f"openai-api/scripted/{role}")


def chat(messages: list[dict[str, str]]) -> list[ChatMessage]:
    kinds = {"system": ChatMessageSystem, "user": ChatMessageUser}
    return [kinds[message["role"]](content=message["content"]) for message in messages]


@solver
def converse() -> Solver:
    tools = [canned(**tool) for tool in TRIALS[0]["tools"]]

    async def agent_turn(state: TaskState) -> str:
        while True:
            state.output = await get_model().generate(state.messages, tools)
            state.messages.append(state.output.message)
            if not state.output.message.tool_calls:
                return state.output.completion
            results, _ = await execute_tools(state.messages, tools)
            if errors := [result.error for result in results if result.error]:
                raise RuntimeError(errors)
            state.messages.extend(results)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        store().set("task", state.metadata["task"])
        dialogue = chat(TRIALS[state.metadata["task"]]["user_opening"])
        while True:
            said = await model("user").generate(dialogue)
            text = said.completion.replace(STOP, "").strip()
            state.messages.append(ChatMessageUser(content=text))
            answer = await agent_turn(state)
            if STOP in said.completion:
                return state
            dialogue += [said.message, ChatMessageUser(content=answer)]

    return solve


@scorer(metrics=[accuracy()])
def judge() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        for window in TRIALS[state.metadata["task"]]["judge"]:
            config = GenerateConfig(extra_body={"response_format": window["response_format"]})
            reply = await model("judge").generate(chat(window["messages"]), config=config)
            verdicts = json.loads(reply.completion)["verdicts"]
        return Score(value=all(verdict["met"] for verdict in verdicts))

    return score


@task
def delivery() -> Task:
    samples = [
        Sample([ChatMessageSystem(content=trial["agent_prompt"])], metadata={"task": number})
        for number, trial in enumerate(TRIALS)
    ]
    return Task(samples, solver=converse(), scorer=judge())
