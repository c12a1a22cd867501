"""Tool calls and their results, in each library's spelling."""

from collections.abc import Iterator
from typing import Any

from vitascope._chat.fields import Fields, quoted
from vitascope._chat.lenient import as_text, inner
from vitascope._chat.pieces import Piece, Result, Thought
from vitascope._chat.written import objects_in, split_thought
from vitascope.v1 import trajectory_pb2 as pb

_RUN_BY_PROVIDER = ("server_tool_use", "mcp_tool_use", "server_tool_call", "mcp_approval_request")
CALLS = (
    *("tool_call", "tool_use", "function_call", "custom_tool_call", "invalid_tool_call"),
    *_RUN_BY_PROVIDER,
)
RESULTS = (
    *("tool_result", "tool_call_response", "tool_response", "function_response", "tool_error"),
    *("function_call_output", "custom_tool_call_output", "computer_call_output"),
    *("shell_call_output", "local_shell_call_output", "apply_patch_call_output"),
    *("clock_call_output", "video_read_call_output", "video_metadata_call_output"),
    *("program_output", "tool_search_output", "code_execution_result"),
    *("server_tool_result", "server_tool_call_response", "web_search_tool_result"),
)
ID_KEYS = ("tool_call_id", "tool_use_id")
BODY_KEYS = ("response", "result", "output", "content", "text", "value", "tools")
_FAILED = ("error", "failed", "incomplete", "OUTCOME_FAILED", "OUTCOME_DEADLINE_EXCEEDED")
# The AI SDK says what kind of value a tool gave.
_OUTPUT_TYPES = {
    **dict.fromkeys(("text", "json", "content"), pb.OUTCOME_OK),
    **dict.fromkeys(("error-text", "error-json"), pb.OUTCOME_ERROR),
    "execution-denied": pb.OUTCOME_REFUSED,
}


def call_id_of(fields: Fields) -> str:
    given = fields.take(*ID_KEYS, "call_id", "id")
    # A data frame turns the id 7 into 7.0.
    return as_text(int(given) if isinstance(given, float) and given.is_integer() else given)


def read_call(kind: str, fields: Fields) -> Iterator[Piece]:
    wrapper = fields.lift("function", "custom", "tool_use", "function_call", "tool_call")
    if kind == "tool_call" and "value" in fields.left and "name" not in fields.left:
        yield from _written_calls(fields)
        return
    is_hosted = kind in _RUN_BY_PROVIDER or (wrapper == "tool_call" and "tool_type" in fields.left)
    name = fields.take("name", "tool_name", "tool_type")
    if kind == "invalid_tool_call":
        fields.take("error")
    elif name is None:
        raise ValueError("a tool call has no name")
    arguments = fields.take("arguments", "args", "input", "parameters", "server_tool_call")
    if wrapper == "custom" or kind == "custom_tool_call":  # Free text, which is no mistake.
        arguments = {"input": arguments}
    fields.take("server_label", "server_name")
    yield pb.ToolCall(id=call_id_of(fields), tool=as_text(name), arguments_json=as_text(arguments))
    if is_hosted:
        yield pb.Tool(name=as_text(name))


def _written_calls(fields: Fields) -> Iterator[Piece]:
    """One call or a list of them, as JSON text."""
    thought, text = split_thought(as_text(fields.take("value")))
    if not (written := objects_in(text)):
        raise ValueError(f"the tool call {quoted(text)} is not a JSON object")
    yield Thought(thought)
    for each in written:
        call = Fields(each)
        yield from read_call("function_call", call)
        fields.left |= call.left


def result(kind: str, fields: Fields) -> Result:
    fields.lift("tool_result", "tool_response", "function_response", "code_execution_result")
    is_typed = kind == "tool_result" and "output" in fields.left
    body = fields.take(*BODY_KEYS, "server_tool_call_response")
    fields.take("input", "args", "experimental_content")  # The AI SDK repeats these.
    found = finished(body, fields)
    body_type = as_text(inner(body, "type"))
    if is_typed and body_type in _OUTPUT_TYPES and body.keys() & {"value", "reason"}:
        found.body = body.get("value", body.get("reason"))
    if is_typed and _OUTPUT_TYPES.get(body_type, pb.OUTCOME_OK) != pb.OUTCOME_OK:
        found.outcome = _OUTPUT_TYPES[body_type]
    elif (
        kind == "tool_error"
        or body_type.endswith(("_tool_result_error", "_tool_result_error_block"))
        or (kind == "function_response" and (inner(body, "error") or inner(body, "isError")))
    ):
        found.outcome = pb.OUTCOME_ERROR
    elif body_type == "computer_screenshot":
        found.body = [body]
    elif kind == "web_search_tool_result" and isinstance(body, list):
        found.body = list(map(_legible, body))
    return found


def finished(body: Any, fields: Fields) -> Result:
    """A result, with the id, tool and outcome that stand beside its body."""
    errors = fields.take_all("error", "is_error")
    if body in (None, ""):
        body = next((error for error in errors if isinstance(error, str | dict)), None)
    has_failed = errors or fields.take("status", "outcome") in _FAILED
    tool = as_text(fields.take("name", "tool_name"))
    return Result(body, call_id_of(fields), tool, pb.OUTCOME_ERROR if has_failed else pb.OUTCOME_OK)


def _legible(found: Any) -> Any:
    if not isinstance(found, dict):
        return found
    return {key: value for key, value in found.items() if key != "encrypted_content"}


def read_invocation(kind: str, fields: Fields) -> Iterator[Piece]:
    """Read a part that holds both a call and its result, as the AI SDK's UI messages do."""
    fields.lift("tool_invocation")
    if "raw_input" in fields.left:  # Arguments that did not fit the tool.
        fields.left.setdefault("input", fields.take("raw_input"))
    state, approval = fields.take("state"), fields.take("approval")
    body, error = fields.take("output", "result"), fields.take("error_text")
    fields.take("title")
    for call in read_call(kind, fields):
        yield call
        if not isinstance(call, pb.ToolCall):
            continue
        if state == "output-error":
            yield Result(error, call.id, call.tool, pb.OUTCOME_ERROR)
        elif state == "output-denied" or inner(approval, "approved") is False:
            yield Result(inner(approval, "reason"), call.id, call.tool, pb.OUTCOME_REFUSED)
        elif body is not None or state in ("result", "output-available"):
            yield Result(body, call.id, call.tool)
