"""Whether a span is a request to a model, a tool call or an agent's whole turn."""

from collections.abc import Sequence

from vitascope._formats.traces import events
from vitascope._formats.traces.content import model_of
from vitascope._formats.traces.spans import Kind, Span

_NAMING_KEYS = (
    "ai.operationId",
    "openinference.span.kind",
    "gen_ai.operation.name",
    "llm.request.type",
    "traceloop.span.kind",
    "langfuse.observation.type",
)
_AI_SDK = ("ai.generatetext", "ai.generateobject", "ai.streamtext", "ai.streamobject")
_KINDS: dict[str, Kind | None] = {
    **dict.fromkeys(("chat", "text_completion", "generate_content", "llm", "completion"), "model"),
    **dict.fromkeys(("generation", "call_llm", "acompletion", "responses", "aresponses"), "model"),
    **{f"{call}.{how}": "model" for call in _AI_SDK for how in ("dogenerate", "dostream")},
    **dict.fromkeys(("execute_tool", "tool", "retriever", "ai.toolcall"), "tool"),
    **dict.fromkeys(("invoke_agent", "invoke_workflow", "agent", "chain", *_AI_SDK), "agent"),
    # These are no part of a conversation.
    **dict.fromkeys(("embedding", "embeddings", "rerank", "reranker", "retrieval", "prompt")),
    **dict.fromkeys(("ai.embed", "ai.embed.doembed", "ai.embedmany", "ai.embedmany.doembed")),
    **dict.fromkeys(("create_agent", "guardrail", "evaluator", "ai.rerank", "ai.rerank.dorerank")),
    **dict.fromkeys(("agent_step", "execute_event_loop_cycle")),
}
_ANY_WORK = ("unknown", "span", "event", "task", "workflow")
_PARALLEL_CALLS = "(merged tools)"  # ADK adds such a span to those of the calls themselves.
_USER_TURN = "user_turn"  # Our own span has the user's words as its output.
_TOOL_KEYS = ("gen_ai.tool.name", "ai.toolCall.name")
_MODEL_KEYS = (
    "gen_ai.input.messages",
    "gen_ai.output.messages",
    "gen_ai.prompt.0.",
    "gen_ai.completion",
    "gen_ai.request.model",
    "llm.output_messages.",
    "ai.prompt.messages",
    "gcp.vertex.agent.llm_request",
)


def set_kinds(trace: Sequence[Span]) -> None:
    """Give each span its kind. One that holds an agent and names no model is no request."""
    for span in trace:
        span.kind = kind_of(span)
    for outer in {outer for span in trace if span.kind == "agent" for outer in span.ancestors()}:
        if outer.kind == "model" and not model_of(outer):
            outer.kind = "agent"


def kind_of(span: Span) -> Kind | None:
    """A span's kind, by the operation that it names or else by what it holds."""
    if span.first("gen_ai.tool.name") == _PARALLEL_CALLS or span.name == _USER_TURN:
        return None
    if names := _names(span):
        return next((_KINDS[name.lower()] for name in names if name.lower() in _KINDS), None)
    if span.first(*_TOOL_KEYS):
        return "tool"
    has_messages = any(map(events.is_content, span.events))
    # OpenInference gives a prompt's template messages too, and the kind `UNKNOWN`.
    keys = _MODEL_KEYS + ("llm.input_messages.",) * (not span.first("openinference.span.kind"))
    if has_messages or any(k.startswith(keys) or k == "gen_ai.prompt" for k in span.attributes):
        return "model"
    is_root = span.first("langfuse.observation.input") and not (span.parent and span.parent.id)
    return "agent" if is_root else None


def unknown_operation(span: Span) -> str:
    names = _names(span)
    return names[0] if names and _KINDS.keys().isdisjoint(map(str.lower, names)) else ""


def _names(span: Span) -> list[str]:
    given = (str(name) for key in _NAMING_KEYS if (name := span.first(key)))
    return [name for name in given if name.lower() not in _ANY_WORK]
