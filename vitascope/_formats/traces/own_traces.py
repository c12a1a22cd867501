"""The trace of a trial that Vitascope ran, with the task, number and verdict on its root."""

from collections.abc import Iterator, Sequence

from pydantic import Field

from vitascope._chat.dialogue import Message, Timing, trajectory_of
from vitascope._chat.lenient import Lenient
from vitascope._core import enums, trial_status
from vitascope._formats.common.importer import Episode, TrialNumber, ungraded
from vitascope._formats.traces import content
from vitascope._formats.traces.calls import call_of, result_of
from vitascope._formats.traces.spans import Span
from vitascope._formats.traces.usage import total_usage
from vitascope.v1 import trajectory_pb2 as pb


class _Root(Lenient):
    run: str = Field(alias="vitascope.run")
    task: str = Field(alias="vitascope.task", min_length=1)
    trial: TrialNumber = Field(alias="vitascope.trial")
    verdict: str = Field("ungraded", alias="vitascope.verdict")
    blame: str = Field("infra", alias="vitascope.blame")


def root_of(trace: Sequence[Span]) -> Span | None:
    return next((span for span in trace if "vitascope.task" in span.attributes), None)


def is_probe(trace: Sequence[Span]) -> bool:
    """Whether a trace is the request by which a run checks a model before its first trial."""
    is_ours = all(span.scope == "vitascope" for span in trace)
    return is_ours and not root_of(trace) and {span.kind for span in trace} <= {None, "model"}


def episode(trace: Sequence[Span]) -> Episode:
    root = root_of(trace) or trace[0]
    stated = _Root.model_validate(root.attributes)
    turns = [span for span in trace if span.parent is root]
    messages = [message for turn in turns for message in _messages(turn, trace)]
    found = ungraded(root.record, stated.run, stated.task, trajectory_of(messages))
    found.number, trial = stated.trial, found.trial
    for role, name in (("agent", "invoke_agent"), ("user", "user_turn")):
        its_turns = {turn for turn in turns if turn.name.startswith(name)}
        within = [span for span in trace if not its_turns.isdisjoint(span.ancestors())]
        getattr(trial.usage, role).CopyFrom(total_usage(within))
    verdict = enums.parse(pb.Verdict, stated.verdict)
    if verdict == pb.VERDICT_INVALID:
        blame = enums.parse(pb.Blame, stated.blame)
        trial_status.set_verdict(trial, verdict, blame, "its trace marks it as invalid")
    elif verdict != pb.VERDICT_UNGRADED:
        detail = "its trace marks it as failed" if verdict == pb.VERDICT_FAILED else ""
        trial_status.apply_grade(trial, trial.grades.add(verdict=verdict, detail=detail))
    return found


def _messages(turn: Span, trace: Sequence[Span]) -> Iterator[Message]:
    """The messages of a turn, without a plugged-in agent's own spans of the same calls."""
    began = turn.start
    for span in trace:
        if span.parent is turn and span.scope == turn.scope and span.kind == "tool":
            call, result = call_of(span), result_of(span)
            yield Message("assistant", calls=[call], timing=Timing(began, span.start))
            result.call_id, began = call.id, span.end
            yield result
    for message in content.outputs(turn):
        message.timing = Timing(began, turn.end, turn.id)
        yield message
