"""A function-calling model as the agent."""

import json
import re
import uuid
from collections.abc import Iterator, Sequence
from typing import Any

from orchestrator.episode.conversation import Move
from orchestrator.episode.failures import AgentFailure, Interruption
from vitascope._chat.agent_prompt import as_function, own_prompt
from vitascope._core.steps import batches, parsed_arguments
from vitascope._core.text import split_stop, to_json
from vitascope._core.usage import add_usage
from vitascope._llm import (
    ChatModel,
    ContextOverflowError,
    Message,
    ModelError,
    RejectedError,
    Reply,
)
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.agent_pb2 import AgentAction

PROBE_TOOL = pb.Tool(
    name="ping",
    description="Does nothing.",
    parameters_json='{"type": "object", "properties": {"note": {"type": "string"}}}',
)
_NO_SIGNATURE = "skip_thought_signature_validator"
_MESSAGE_KEYS = ("role", "content", "tool_calls", "reasoning_content")
_CALL_KEYS = ("id", "type", "function", "index")


class ModelAgent:
    def __init__(
        self,
        kind: str,
        model: ChatModel,
        setting: pb.Setting,
        history: Sequence[pb.Step],
        seed: int,
        usage: pb.Usage,
        instructions: str = "",
    ) -> None:
        """`usage` grows with every request, whether or not it ends in a reply."""
        self.name = model.name
        self.conversation_id = uuid.uuid4().hex
        self.hears_after_stop = True
        self._model = model
        self._seed = seed
        self._usage = usage
        self._tools = [as_function(tool) for tool in setting.tools]
        system = instructions or own_prompt(kind, setting)
        self._messages = [{"role": "system", "content": system}, *_history_messages(history)]

    async def act(self, news: Sequence[pb.Step]) -> Move:
        self._messages.extend(map(_heard, news))
        action = AgentAction()
        try:
            reply = await self._complete(action.usage)
        except ContextOverflowError as error:
            raise AgentFailure(f"its context overflowed: {error}") from None
        except ModelError as error:
            if "repetitive tool calls" in str(error).lower():  # Qwen refuses to go on with a loop.
                raise AgentFailure(f"its provider stopped it for looping: {error}") from None
            raise Interruption(pb.BLAME_INFRA, f"the agent's {error}") from None
        finally:
            add_usage(self._usage, action.usage)
        self._name_unnamed_calls(reply)
        # Providers refuse an empty message in the history, and none is made up in its place.
        if reply.text or reply.calls:
            self._messages.append(reply.message)
        action.text, stop = split_stop(reply.text)
        action.reasoning = reply.reasoning
        action.calls.extend(reply.calls)
        action.provider_fields_json = _provider_fields(reply.message)
        return Move(action, stop, bool(action.text and not action.calls), reply.flaw)

    async def _complete(self, usage: pb.Usage) -> Reply:
        while True:
            try:
                return await self._model.complete(
                    self._messages, usage, seed=self._seed, tools=self._tools
                )
            except RejectedError as error:
                if not (self._add_missing_fields(str(error)) or self._repair_calls()):
                    raise

    def _add_missing_fields(self, complaint: str) -> bool:
        """Add the fields that DeepSeek and Gemini want even on calls that they did not make."""
        calling = [message for message in self._messages if message.get("tool_calls")]
        lacking: list[Message] = []
        if "reasoning_content" in complaint:
            lacking = [message for message in calling if not message.get("reasoning_content")]
            field: Message = {"reasoning_content": " "}
        elif "thought_signature" in complaint:
            first_calls = (message["tool_calls"][0] for message in calling)
            lacking = [call for call in first_calls if "extra_content" not in call]
            field = {"extra_content": {"google": {"thought_signature": _NO_SIGNATURE}}}
        for holder in lacking:
            holder.update(field)
        return bool(lacking)

    def _repair_calls(self) -> bool:
        """Make the history's broken calls well-formed, and say whether there were any.

        Some providers refuse a history that holds them, so the mistake would void the trial.
        """
        functions = [c["function"] for m in self._messages for c in m.get("tool_calls", ())]
        before = list(map(dict, functions))
        offered = {tool["function"]["name"] for tool in self._tools}
        for function in functions:
            if not _is_json_object(text := function.get("arguments")):
                function["arguments"] = to_json({"malformed_arguments": text} if text else {})
            if (name := function.get("name")) not in offered:
                function["name"] = re.sub(r"[^A-Za-z0-9_-]", "_", name or "unnamed")[:64]
        return functions != before

    def _name_unnamed_calls(self, reply: Reply) -> None:
        for position, call in enumerate(reply.calls):
            if not call.id:
                call.id = f"call_{len(self._messages)}_{position}"
                reply.message["tool_calls"][position]["id"] = call.id


def _heard(step: pb.Step) -> Message:
    if step.kind == pb.STEP_KIND_USER:
        return {"role": "user", "content": step.text}
    return {"role": "tool", "tool_call_id": step.call.id, "content": step.text}


def _history_messages(history: Sequence[pb.Step]) -> Iterator[Message]:
    for batch in batches(history):
        if batch.from_user:
            yield _heard(batch.first)
            continue
        message: Message = {"role": "assistant", "content": batch.text or None}
        for step in batch.calls:
            function = {"name": step.call.tool, "arguments": step.call.arguments_json}
            call = {"id": step.call.id, "type": "function", "function": function}
            message.setdefault("tool_calls", []).append(call)
        yield _with_own_fields(message, batch.first)
        yield from map(_heard, batch.calls)


def _with_own_fields(message: Message, step: pb.Step) -> Message:
    """Put back the reasoning and provider fields that a replayed reply had."""
    fields = json.loads(step.provider_fields_json or "{}")
    for call, own in zip(message.get("tool_calls", ()), fields.pop("tool_calls", ()), strict=False):
        call.update(own)
    reasoning = (
        {"reasoning_content": step.reasoning}
        if step.reasoning and "reasoning" not in fields
        else {}
    )
    return message | reasoning | dict(fields)


def _provider_fields(message: Message) -> str:
    """Collect the fields of a reply that the steps would not otherwise keep."""
    fields = {key: value for key, value in message.items() if key not in _MESSAGE_KEYS and value}
    of_calls = [
        {key: value for key, value in call.items() if key not in _CALL_KEYS and value}
        for call in message.get("tool_calls", ())
    ]
    if any(of_calls):
        fields["tool_calls"] = of_calls
    return to_json(fields) if fields else ""


def _is_json_object(arguments: Any) -> bool:
    """Whether a provider takes this for an object. Empty text is none."""
    is_text = isinstance(arguments, str) and arguments != ""
    return parsed_arguments(arguments) is not None if is_text else isinstance(arguments, dict)
