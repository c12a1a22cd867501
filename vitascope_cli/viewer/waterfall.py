"""A trial's spans on one time axis, from the times stored with its steps."""

from itertools import groupby
from typing import Literal, NamedTuple

from vitascope.v1.orchestrator_pb2 import Trial
from vitascope.v1.trajectory_pb2 import STEP_KIND_TOOL, STEP_KIND_USER, Step


class Span(NamedTuple):
    kind: Literal["user", "turn", "reply", "tool"]
    step: Step
    start: float
    """In seconds from the start of the first span."""
    seconds: float


class Waterfall(NamedTuple):
    spans: list[Span]
    seconds: float


def waterfall(trial: Trial) -> Waterfall | None:
    """Lay out a trial's spans. Return None if no time is known to have passed."""
    # The steps that a replay kept carry the times of the trial that they come from.
    began = 0 if trial.imported else trial.start_time.ToNanoseconds()
    timed = [
        step
        for step in trial.trajectory.steps
        if step.HasField("start_time") and step.start_time.ToNanoseconds() >= began
    ]
    origin = min(map(_reply_start, timed), default=0)
    spans: list[Span] = []
    for is_user, steps in groupby(timed, key=lambda step: step.kind == STEP_KIND_USER):
        own = [span for step in steps for span in _spans(step, origin)]
        if not is_user:
            start = min(span.start for span in own)
            spans.append(Span("turn", own[0].step, start, _end(own) - start))
        spans += own
    return Waterfall(spans, _end(spans)) if spans and _end(spans) > 0 else None


def _spans(step: Step, origin: int) -> list[Span]:
    start = (step.start_time.ToNanoseconds() - origin) / 1e9
    seconds = max(step.duration.ToNanoseconds(), 0) / 1e9
    if step.kind != STEP_KIND_TOOL:
        return [Span("user" if step.kind == STEP_KIND_USER else "reply", step, start, seconds)]
    asked = (_reply_start(step) - origin) / 1e9
    call = Span("tool", step, start, seconds)
    return [Span("reply", step, asked, start - asked), call] if asked < start else [call]


def _reply_start(step: Step) -> int:
    """Return when a step's reply began. One of only tool calls ends at its first call's start."""
    return step.start_time.ToNanoseconds() - max(step.reply_duration.ToNanoseconds(), 0)


def _end(spans: list[Span]) -> float:
    return max(span.start + span.seconds for span in spans)
