"""Traces as conversations: one for each trace, or for the traces that share a conversation id."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from operator import itemgetter
from pathlib import Path

from orchestrator.importers import own_traces
from orchestrator.importers import span_content as content
from orchestrator.importers.log import Episode, Log, ungraded
from orchestrator.importers.records import Problems
from orchestrator.importers.span_roles import Exchange, agent_spans, exchanges, tool_spans, usage
from orchestrator.importers.spans import Span
from orchestrator.importers.transcript import Transcript
from orchestrator.spool import Spool
from vitascope._chat.dialogue import Message, Role, Timing, trajectory_of
from vitascope._chat.messages import as_text
from vitascope.v1 import trajectory_pb2 as pb

_SUITE = "traces"
_CONVERSATION_KEYS = ("gen_ai.conversation.id", "session.id")
_NO_CONTENT = (
    "trace {} holds no messages; record them with "
    "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true"
)
Trace = list[Span]
"""In the order of their starts."""


def logs_of(spans: Iterable[Span], problems: Problems) -> list[Log]:
    """A trace may be spread over lines and files. Those of no agent are passed over."""
    traces, episodes = _Traces(spans), Spool[Episode]()
    suites: dict[str, tuple[Path, list[int]]] = {}
    for (is_own, name), trace_ids in _conversations(traces, problems).items():
        # What is wrong with their times has been said already.
        turns = [_timed(traces[trace_id], Problems()) for trace_id in trace_ids]
        first = turns[0][0]
        with problems.at(first.record):
            episode = own_traces.episode(turns[0]) if is_own else _episode(name, turns, problems)
            if not any(s.text or s.call.arguments_json for s in episode.trial.trajectory.steps):
                raise ValueError(_NO_CONTENT.format(first.trace_id))
            root = next((span for span in turns[0] if not span.parent), first)
            episode.trial.trace_id, episode.trial.span_id = root.trace_id, root.id
            episode.took(first.start, max(span.end for trace in turns for span in trace))
            _, places = suites.setdefault(episode.task.key.suite, (first.record.path, []))
            places.append(episodes.append(episode))
    return [Log(path, map(episodes.__getitem__, places)) for path, places in suites.values()]


class _Traces:
    """Any line may add to any trace, so the spans wait in a spool."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans: Spool[Span] = Spool()
        self._places: dict[str, array[int]] = defaultdict(lambda: array("q"))
        for span in spans:
            self._places[span.trace_id].append(self._spans.append(span))

    def __iter__(self) -> Iterator[Trace]:
        return map(self.__getitem__, self._places)

    def __getitem__(self, trace_id: str) -> Trace:
        by_id: dict[str, Span] = {}
        for span in map(self._spans.__getitem__, self._places[trace_id]):
            by_id.setdefault(span.id, span)
        for span in by_id.values():
            span.parent = by_id.get(span.parent_id)
        return sorted(by_id.values(), key=lambda span: (span.start, -span.end))


def _conversations(traces: _Traces, problems: Problems) -> dict[tuple[bool, str], list[str]]:
    """The ids of each one's traces, by whether Vitascope played it and by name. Earliest first."""
    found = []
    for trace in (_timed(whole, problems) for whole in traces):
        if any(map(content.kind_of, trace)) and not own_traces.is_probe(trace):
            is_own, trace_id = own_traces.root_of(trace) is not None, trace[0].trace_id
            found.append((trace[0].start, (is_own, trace_id if is_own else _name(trace)), trace_id))
    if not found and (first := next(iter(traces), None)):
        problems.add(first[0].record, "no span has gen_ai.* or OpenInference attributes")
    conversations = defaultdict(list)
    for _, conversation, trace_id in sorted(found, key=itemgetter(0)):
        conversations[conversation].append(trace_id)
    return conversations


def _timed(trace: Trace, problems: Problems) -> Trace:
    """Among spans that have times, one with none has no place. With none at all, order tells."""
    if not trace[-1].start:
        return trace
    for span in trace:
        if not span.start:
            problems.add(span.record, "it has no start time")
    return [span for span in trace if span.start]


def _name(trace: Trace) -> str:
    named = (span.first(*_CONVERSATION_KEYS) for span in trace)
    return as_text(next(filter(None, named), trace[0].trace_id))


def _episode(name: str, turns: Sequence[Trace], problems: Problems) -> Episode:
    transcript, all_asked = Transcript(), True
    requests: list[Exchange] = []
    for trace in turns:
        transcript.begin_turn()
        requests += (of_trace := exchanges(trace, problems))
        all_asked &= _add_turn(transcript, trace, of_trace)
    trajectory = trajectory_of(transcript.messages(), _tools(requests) if all_asked else [])
    if start := turns[0][0].start:
        trajectory.setting.current_time = datetime.fromtimestamp(start // 10**9, UTC).isoformat()
    episode = ungraded(turns[0][0].record, _SUITE, name, trajectory)
    episode.trial.usage.agent.CopyFrom(usage([span for trace in turns for span in trace]))
    episode.model = content.model_of(requests[0].span) if requests else ""
    return episode


def _add_turn(transcript: Transcript, trace: Trace, requests: Sequence[Exchange]) -> bool:
    """Returns whether a model asked for every call, as it does not for a pipeline's retriever."""
    tools, agents = tool_spans(trace), agent_spans(trace)
    by_span = {request.span: request for request in requests}
    opening = ""
    if agents and (not requests or (tools and tools[0].start < requests[0].span.start)):
        said = content.inputs(agents[0]) or _words("user", agents[0], "input")
        transcript.add_request(said, agents[0].timing)
        opening = said[-1].text if said else ""
    all_asked = True
    for span in sorted([*by_span, *tools], key=lambda span: span.start):
        if request := by_span.get(span):
            for message in request.inputs:
                if opening and message.role == "user" and opening in message.text != opening:
                    message.role = "system"  # A template, filled in with the user's words.
            transcript.add_request(request.inputs, span.timing)
            if request.reply:
                transcript.add(request.reply)
        else:
            all_asked &= transcript.add_tool_span(content.call_of(span), content.result_of(span))
    if agents and not any(request.reply for request in requests):
        last = agents[-1]
        for reply in (content.outputs(last) or _words("assistant", last, "output"))[-1:]:
            reply.timing = Timing(max([last.start, *(t.end for t in tools)]), last.end, last.id)
            transcript.add(reply)
    return all_asked


def _words(role: Role, span: Span, side: str) -> list[Message]:
    return [Message(role, text)] if (text := content.plain_value(span, side)) else []


def _tools(requests: Sequence[Exchange]) -> list[pb.Tool]:
    """None, if a request that led to a call does not list what it offered."""
    if any(request.reply and request.reply.calls and not request.tools for request in requests):
        return []
    return list({tool.name: tool for request in requests for tool in request.tools}.values())
