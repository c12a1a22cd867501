"""The call and the result in the span of a tool."""

from typing import Any

from vitascope._chat.dialogue import Message
from vitascope._chat.lenient import as_text, inner, parsed
from vitascope._chat.parts import text_of
from vitascope._formats.traces import bodies, events
from vitascope._formats.traces.attributes import listed
from vitascope._formats.traces.content import ADK, LANGFUSE, REDACTED
from vitascope._formats.traces.spans import Span, unquoted
from vitascope.v1 import trajectory_pb2 as pb

_NAMES = ("gen_ai.tool.name", "tool.name", "ai.toolCall.name", "traceloop.entity.name")
_IDS = ("gen_ai.tool.call.id", "tool_call.id", "tool.id", "ai.toolCall.id")
_ARGUMENTS = ("gen_ai.tool.call.arguments", "gen_ai.tool.args", "ai.toolCall.args")
_INPUTS = (
    *(ADK + "tool_call_args", "tool_arguments", "input.value"),
    *(LANGFUSE + "input", "traceloop.entity.input"),
)
_RESULTS = (
    *("gen_ai.tool.call.result", "gen_ai.output", "ai.toolCall.result"),
    *(ADK + "tool_response", "tool_response", "output.value"),
    *(LANGFUSE + "output", "traceloop.entity.output"),
)


def call_of(span: Span) -> pb.ToolCall:
    given = span.first(*_ARGUMENTS)
    if given is None:
        given = _as_arguments(span.first(*_INPUTS) or _in_event(events.inputs(span)))
    name = span.first(*_NAMES) or span.name.removeprefix("execute_tool ")
    return pb.ToolCall(
        id=as_text(span.first(*_IDS)), tool=as_text(name), arguments_json=as_text(given)
    )


def result_of(span: Span) -> Message:
    value = _result(span)
    documents = [as_text(inner(d, "content")) for d in listed(span, "retrieval.documents")]
    cause, outcome = span.first("error.type"), pb.OUTCOME_OK
    has_failed = (
        inner(parsed(value), "isError") is True or span.first("gen_ai.tool.status") == "error"
    )
    if span.error is not None or cause or has_failed:
        outcome = pb.OUTCOME_REFUSED if cause == "refused" else pb.OUTCOME_ERROR
    text = "\n\n".join(documents) or as_text(value) or as_text(span.error or cause)
    return Message("tool", text, outcome=outcome, timing=span.timing)


def has_result(span: Span) -> bool:
    """Whether the span recorded a result, even an empty one."""
    return any(span.attributes.get(key) == "" for key in _RESULTS) or bool(result_of(span).text)


def _result(span: Span) -> Any:
    value = unquoted(span.first(*_RESULTS))
    if value is None and (logged := _in_event(events.outputs(span))):
        return text_of(parsed(logged))
    if inner(message := parsed(value), "type") == "tool" and inner(message, "tool_call_id"):
        return text_of(message.get("content"))  # A LangChain tool returns a whole message.
    return None if value in REDACTED else value


def _in_event(messages: list[dict[str, Any]]) -> Any:
    # Strands logs a tool's input and output as events.
    return messages[0].get("content") if messages else None


def _as_arguments(value: Any) -> str:
    # A tool span's input is not as the model wrote it: it may be a Python dict, or one value.
    arguments = None if value in REDACTED else bodies.decoded(value)
    if isinstance(arguments, dict) and arguments.keys() == {"args", "kwargs"}:  # A decorator's.
        placed, named = arguments["args"], arguments["kwargs"]
        if not placed:
            arguments = named
        elif not named and isinstance(placed, list) and len(placed) == 1:
            arguments = placed[0]
    return as_text(arguments if isinstance(arguments, dict | None) else {"input": arguments})
