"""One trace's requests and tool calls, added to a conversation in their order."""

from collections.abc import Sequence
from itertools import pairwise

from vitascope._chat.dialogue import Message, Timing
from vitascope._chat.fields import quoted
from vitascope._formats.traces.calls import call_of, has_result, result_of
from vitascope._formats.traces.roles import Exchange, agent_turns, tool_spans
from vitascope._formats.traces.spans import Span
from vitascope._formats.traces.store import Trace
from vitascope._formats.traces.transcript import Transcript, is_same_call, is_same_reply
from vitascope.v1 import trajectory_pb2 as pb

NOT_RECORDED = "not recorded"


def add_turn(transcript: Transcript, trace: Trace, requests: Sequence[Exchange]) -> bool:
    """Add a trace. Returns whether a model asked for every call, as none does for a retriever."""
    transcript.begin_turn()
    _restore_inputs(requests)
    results = {span: result_of(span) for span in tool_spans(trace)}
    by_span = {request.span: request for request in requests}
    spans = _in_order([span for span in trace if span in by_span or span in results])
    first = next((s for s in spans if s in results or by_span[s].inputs or by_span[s].reply), None)
    lacks_start = first not in by_span or not by_span[first].inputs
    replies = [request.reply.text for request in requests if request.reply]
    lacks_end = not replies or (not requests[-1].reply and requests[-1].span.error is None)
    agents = agent_turns(trace) if lacks_start or lacks_end else []
    if agents and lacks_start:
        _add_first_words(transcript, agents[0], requests)
    all_asked = _add_spans(transcript, spans, by_span, results)
    if agents and lacks_end and not any(m.text in replies for m in agents[-1].outputs[-1:]):
        _add_last_words(transcript, agents[-1], max((tool.end for tool in results), default=0))
    if not requests and (told := [*(turn.span for turn in agents), *results]):
        if not (agents and agents[0].inputs):
            told[0].warn(f"the user's message was {NOT_RECORDED} as words")
        if not (agents and agents[-1].outputs):
            told[0].warn(f"the agent's reply was {NOT_RECORDED} as words")
    for span, result in results.items():
        if not (result.text or has_result(span)):
            span.warn(f"the result of the tool {quoted(call_of(span).tool)} was {NOT_RECORDED}")
    if len(trace) == 1 and trace[0].first("langfuse.trace.observations"):
        trace[0].warn("the file has only the ids of its observations, so steps may be missing")
    return all_asked


def _restore_inputs(requests: Sequence[Exchange]) -> None:
    """Give a request that lost its messages those in the next one's history."""
    for later, request in pairwise(reversed(requests)):
        if request.reply and all(message.role == "system" for message in request.inputs):
            places = [n for n, message in enumerate(later.inputs) if message.role == "assistant"]
            if places and is_same_reply(later.inputs[places[-1]], request.reply):
                request.inputs += later.inputs[: places[-1]]


def _in_order(spans: list[Span]) -> list[Span]:
    # A quick tool and the next request may start within one tick of a coarse clock.
    chosen = set(spans)

    def times(span: Span) -> tuple[int, int]:
        around = (s for s in span.ancestors() if s in chosen and s.start == span.start)
        return span.start, max(each.end for each in (span, *around))

    return sorted(spans, key=times)


def _add_spans(
    transcript: Transcript,
    spans: Sequence[Span],
    requests: dict[Span, Exchange],
    results: dict[Span, Message],
) -> bool:
    """Add the spans in order. A call with no recorded reply waits for a request that shows it."""
    all_asked, late = True, list[tuple[pb.ToolCall, Message]]()
    coming = [requests[span] for span in reversed(spans) if span in requests]
    for span in spans:
        if span in requests:
            _add_request(transcript, coming.pop(), late)
            late = []
        elif (
            not transcript.has_asked(call := call_of(span)) and coming and _shows(coming[-1], call)
        ):
            late.append((call, results[span]))
        else:
            all_asked &= transcript.add_tool_span(call, results[span])
    return all_asked


def _shows(request: Exchange, call: pb.ToolCall) -> bool:
    shown = (each for message in request.inputs for each in message.calls)
    return any((call.id and each.id == call.id) or is_same_call(each, call) for each in shown)


def _add_request(
    transcript: Transcript, request: Exchange, late: Sequence[tuple[pb.ToolCall, Message]]
) -> None:
    span, strays = request.span, transcript.stray_results
    transcript.add_request(request.inputs, span.timing)
    for call, result in late:
        transcript.add_tool_span(call, result, is_late=True)
    transcript.add_reply(request.outputs)
    if not span.warnings:  # Otherwise one of them has the cause.
        if all(message.role == "system" for message in request.inputs):
            span.warn(f"the messages of a request to a model were {NOT_RECORDED}")
        if not request.reply and span.error is None:
            span.warn(f"a model's reply was {NOT_RECORDED}")
    if transcript.stray_results > strays:
        span.warn("a tool result that answers no call was left out")


def _add_first_words(transcript: Transcript, turn: Exchange, requests: Sequence[Exchange]) -> None:
    transcript.add_request(turn.inputs, turn.span.timing)
    opening = turn.inputs[-1].text if turn.inputs else ""
    for message in (message for request in requests for message in request.inputs):
        if opening and message.role == "user" and opening in message.text != opening:
            message.role = "system"  # A template, filled in with the user's words.


def _add_last_words(transcript: Transcript, turn: Exchange, tools_ended: int) -> None:
    """Add an agent's output, which may be the whole conversation or only its last reply."""
    span, reply = turn.span, turn.outputs[-1] if turn.outputs else None
    if not (reply and reply.role == "assistant"):
        transcript.add_request(turn.outputs, Timing())
        return
    transcript.add_request(turn.outputs[:-1], Timing())
    if tools_ended:  # The AI SDK repeats the turn's calls in its reply.
        reply.calls = []
    if reply.text or reply.calls:
        reply.timing = Timing(max(span.start, tools_ended), span.end, span.id)
        transcript.add(reply)
