"""VitaBench's chat messages, of a task's history or a results file, as steps."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel

from vitascope._core.steps import append_step
from vitascope._core.text import USER_STOP_TOKENS, split_stop, to_json, well_formed
from vitascope.v1 import trajectory_pb2 as pb


class _Call(BaseModel):
    id: str = ""
    name: str
    arguments: dict[str, Any] | str = {}

    def as_tool_call(self) -> pb.ToolCall:
        text = self.arguments if isinstance(self.arguments, str) else to_json(self.arguments)
        return pb.ToolCall(id=self.id, tool=self.name, arguments_json=well_formed(text))


class VitaBenchMessage(BaseModel):
    role: Literal["system", "user", "assistant", "tool"]
    content: str | None = None
    tool_calls: list[_Call] | None = None
    error: bool = False

    @property
    def text(self) -> str:
        return well_formed(self.content or "")


def steps_of(messages: Sequence[VitaBenchMessage]) -> list[pb.Step]:
    """Results follow their calls in order. Calls with no result are kept as unrun."""
    steps: list[pb.Step] = []
    remaining = [message for message in reversed(messages) if message.role != "system"]
    while remaining:
        message, results = remaining.pop(), []
        while remaining and remaining[-1].role == "tool":
            results.append(remaining.pop())
        if message.role == "tool" or len(results) > len(message.tool_calls or ()):
            raise ValueError("a tool result answers no call")
        for position, step in enumerate(_batch(message, results)):
            append_step(steps, step, new_batch=position == 0)
    return steps


def _batch(message: VitaBenchMessage, results: list[VitaBenchMessage]) -> list[pb.Step]:
    if message.role == "user":
        text, stop = split_stop(message.text, USER_STOP_TOKENS)
        return [pb.Step(kind=pb.STEP_KIND_USER, text=text, stop=stop)]
    text, stop = split_stop(message.text)
    calls = [call.as_tool_call() for call in message.tool_calls or ()]
    unrun = calls[len(results) :]
    words = pb.Step(
        kind=pb.STEP_KIND_AGENT, text=text, stop=stop, undelivered=bool(calls), unrun_calls=unrun
    )
    tool_steps = [
        pb.Step(
            kind=pb.STEP_KIND_TOOL,
            call=call,
            text=result.text,
            # The format does not tell a refusal from a success.
            outcome=pb.OUTCOME_ERROR if result.error else pb.OUTCOME_OK,
        )
        for call, result in zip(calls, results, strict=False)
    ]
    return [words, *tool_steps] if text or stop or unrun or not calls else tool_steps
