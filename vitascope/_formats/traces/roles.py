"""Which of a trace's spans are its conversation. Layers of instrumentation repeat one another."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from vitascope._chat.dialogue import Message
from vitascope._formats.traces import content
from vitascope._formats.traces.spans import Span
from vitascope._formats.traces.usage import usage_of
from vitascope.v1 import trajectory_pb2 as pb


@dataclass
class Exchange:
    """What went into a span and came out: a request to a model, or an agent's whole turn."""

    span: Span
    inputs: list[Message]
    outputs: list[Message]
    tools: list[pb.Tool]

    @property
    def reply(self) -> Message | None:
        return next((m for m in reversed(self.outputs) if m.role == "assistant"), None)


def tool_spans(trace: Sequence[Span]) -> list[Span]:
    return [span for span in trace if span.kind == "tool" and not span.is_within("tool")]


def agent_turns(trace: Sequence[Span]) -> list[Exchange]:
    """The turns of the outermost agent spans that record an input or an output."""
    found: dict[Span, Exchange] = {}
    for span in trace:
        is_free = not span.is_within("tool") and found.keys().isdisjoint(span.ancestors())
        if span.kind == "agent" and is_free:
            inputs, outputs = content.inputs(span), content.outputs(span)
            if not inputs and (asked := content.plain_value(span, "input")):
                inputs = [Message("user", asked)]
            if not outputs and (said := content.plain_value(span, "output")):
                outputs = [Message("assistant", said)]
            if inputs or outputs:
                found[span] = Exchange(span, inputs, outputs, [])
    return list(found.values())


def exchanges(trace: Sequence[Span]) -> list[Exchange]:
    """The agent's own requests, each once. What a tool asks a model is the tool's business."""
    read = [_exchange(s) for s in trace if s.kind == "model" and not s.is_within("tool")]
    _find_plain_tools(trace, read)
    # A span around several requests only sums them up.
    innermost = {each.span for each in read if each.reply}
    innermost -= {wrapper for span in innermost for wrapper in span.wrappers()}
    held = Counter(wrapper for span in innermost for wrapper in span.wrappers())
    found: list[Exchange] = []
    for each in read:
        if held[each.span] < 2 and not each.span.is_within("tool"):
            _add_once(found, each)
    return found


def _exchange(span: Span) -> Exchange:
    found = Exchange(span, content.inputs(span), content.outputs(span), content.tools_offered(span))
    if (reply := found.reply) and not (reply.text or reply.calls or reply.reasoning):
        # An empty reply is the model's doing only where the rest was recorded.
        has_words = any(message.text for message in found.inputs)
        if not has_words or span.dropped_attributes or span.error is not None:
            found.outputs.pop()
    if reply := found.reply:
        reply.timing, reply.usage = span.timing, usage_of(span)
    return found


def _find_plain_tools(trace: Sequence[Span], requests: Sequence[Exchange]) -> None:
    """Mark plain spans with a called tool's name as tools, as Langfuse's older SDKs log them."""
    asked = {call.tool for each in requests if each.reply for call in each.reply.calls}
    around_tools = {outer for span in trace if span.kind == "tool" for outer in span.ancestors()}
    around_tools |= {outer for each in requests[:1] for outer in each.span.ancestors()}
    for span in trace:
        is_plain = str(span.first(content.LANGFUSE + "type")).lower() == "span"
        if is_plain and span.name in asked and span not in around_tools:
            span.kind = "tool"


def _add_once(found: list[Exchange], inner: Exchange) -> None:
    """Add a request. If the last span was the same request, it only fills this one's gaps."""
    if found and _is_same_request(found[-1], inner):
        outer = found.pop()
        if _detail(outer.inputs) > _detail(inner.inputs):
            inner.inputs = outer.inputs
        if _detail(outer.outputs) > _detail(inner.outputs):
            inner.outputs = outer.outputs
        inner.tools = inner.tools or outer.tools
        if inner.reply and outer.reply and inner.reply.usage is None:
            inner.reply.usage = outer.reply.usage
    found.append(inner)


def _detail(messages: Sequence[Message]) -> tuple[bool, bool]:
    # Some libraries keep only the words, and none of the calls.
    return any(m.text or m.calls for m in messages), any(m.calls for m in messages)


def _is_same_request(outer: Exchange, inner: Exchange) -> bool:
    if not (outer.reply and inner.reply):
        return outer.span in inner.span.ancestors()
    if outer.span.end and outer.span in inner.span.wrappers():
        return True
    gists = [(r.text.strip(), [call.tool for call in r.calls]) for r in (outer.reply, inner.reply)]
    return outer.span.encloses(inner.span) and gists[0] == gists[1]
