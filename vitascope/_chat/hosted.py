"""Calls to a provider's own tools, such as the Responses API's web search, and its approvals."""

from collections.abc import Iterator

from vitascope._chat.calls import call_id_of, finished
from vitascope._chat.fields import Fields
from vitascope._chat.lenient import as_text
from vitascope._chat.pieces import Piece, Result, Unread
from vitascope._chat.tools import tools_of
from vitascope.v1 import trajectory_pb2 as pb

# The result of these is in the item itself. That of the others is a later item.
_WITH_RESULT = (
    *("mcp_call", "web_search_call", "file_search_call"),
    *("code_interpreter_call", "image_generation_call"),
)
_WITHOUT_RESULT = (
    *("computer_call", "shell_call", "local_shell_call", "apply_patch_call", "tool_search_call"),
    *("clock_call", "video_read_call", "video_metadata_call", "program", "executable_code"),
)
_NAMED_ARGUMENTS = ("queries", "code", "language", "actions", "revised_prompt")


def _call(kind: str, fields: Fields) -> Iterator[Piece]:
    fields.lift("executable_code")
    name = as_text(fields.take("name")) or kind.removesuffix("_call")
    arguments = fields.take("arguments", "action", "operation") or {
        key: fields.take(key) for key in _NAMED_ARGUMENTS if key in fields.left
    }
    call_id = as_text(fields.take("approval_request_id")) or call_id_of(fields)
    fields.take("server_label", "environment")
    yield pb.ToolCall(id=call_id, tool=name, arguments_json=as_text(arguments))
    yield pb.Tool(name=name)
    if kind in _WITH_RESULT:
        body = fields.take("output", "outputs", "results", "result")
        is_over = fields.left.get("status") in ("completed", "failed", "incomplete")
        if is_over or body is not None or fields.left.get("error"):
            found = finished("[image]" if body and name == "image_generation" else body, fields)
            yield Result(found.body, call_id, name, found.outcome)


def _tool_list(kind: str, fields: Fields) -> Iterator[Piece]:
    fields.take("server_label")
    try:
        yield from tools_of(fields.take("tools"))
    except ValueError:
        yield Unread(f"the tools in the part {kind!r} were not read")


def _approval(kind: str, fields: Fields) -> Iterator[Piece]:
    # A request for approval is a call. If it is granted, the call itself brings the result.
    call_id, reason = as_text(fields.take("approval_request_id")), fields.take("reason")
    if not fields.take("approve"):
        yield Result(reason, call_id, outcome=pb.OUTCOME_REFUSED)


READERS = {
    **dict.fromkeys(_WITH_RESULT + _WITHOUT_RESULT, _call),
    **dict.fromkeys(("mcp_list_tools", "additional_tools"), _tool_list),
    "mcp_approval_response": _approval,
}
