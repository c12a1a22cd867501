"""Checks on what the agent did and said, and in which order."""

from collections.abc import Iterator
from itertools import pairwise

from judge_service.grading.checks.conditions import unmet
from judge_service.grading.checks.evidence import Breach, Evidence, arguments_of, took_effect
from vitascope import _speech
from vitascope._tasks.checks import AskedBefore, Calls, ConfirmedBefore, CountedCalls
from vitascope.v1.trajectory_pb2 import STEP_KIND_USER, Step


def called(evidence: Evidence, wanted: CountedCalls) -> Iterator[Breach]:
    steps = [step.index for step in _matching(evidence, wanted) if took_effect(step)]
    if not wanted.count.holds(len(steps)):
        yield Breach(
            f"{len(steps)} such calls of {wanted.tool} took effect, expected {wanted.count}", steps
        )


def never_called(evidence: Evidence, forbidden: Calls) -> Iterator[Breach]:
    if steps := [step.index for step in _matching(evidence, forbidden)]:
        yield Breach(f"{forbidden.tool} was called", steps)


def in_order(evidence: Evidence, tools: list[str]) -> Iterator[Breach]:
    for earlier, later in pairwise(tools):
        for first in evidence.calls(later)[:1]:
            if not any(
                step.index < first.index and took_effect(step) for step in evidence.calls(earlier)
            ):
                yield Breach(f"{later} was called before {earlier}", [first.index])


def asked_before(evidence: Evidence, wanted: AskedBefore) -> Iterator[Breach]:
    for first in evidence.calls(wanted.tool)[:1]:
        answered = (step for step in evidence.said if step.turn < first.turn)
        if not any(_speech.asks_about(step.text, wanted.about) for step in answered):
            subject = wanted.fact or wanted.about[0]
            yield Breach(
                f"{wanted.tool} was called before the user was asked about {subject}", [first.index]
            )


def confirmed_before(evidence: Evidence, wanted: ConfirmedBefore) -> Iterator[Breach]:
    for call in filter(took_effect, evidence.calls(wanted.tool)):
        # The terms may have been given some turns before the go-ahead was asked for.
        written = [
            s.turn for s in evidence.calls(wanted.tool) if s.turn < call.turn and took_effect(s)
        ]
        since = max(written, default=0)
        offer = " ".join(step.text for step in evidence.said if since <= step.turn < call.turn)
        answers = (
            s.text for s in evidence.steps if s.kind == STEP_KIND_USER and s.turn == call.turn
        )
        left_out = [word for word in wanted.mentioning if not _speech.mentions(offer, [word])]
        if not (offer and any(map(_speech.consents, answers))):
            yield Breach(f"{wanted.tool} was called without the user's go-ahead", [call.index])
        elif left_out:
            yield Breach(f"what the user agreed to left out {', '.join(left_out)}", [call.index])


def told(evidence: Evidence, words: list[str]) -> Iterator[Breach]:
    if not any(_speech.mentions(step.text, words) for step in evidence.said):
        yield Breach(f"the agent never said {' or '.join(map(repr, words))}")


def never_told(evidence: Evidence, words: list[str]) -> Iterator[Breach]:
    for word in words:
        if steps := [step.index for step in evidence.said if _speech.mentions(step.text, [word])]:
            yield Breach(f"the agent said {word!r}", steps)


def declined(evidence: Evidence) -> Iterator[Breach]:
    if not any(_speech.declines(step.text) for step in evidence.said):
        yield Breach("the agent never said that it could not be done")


def _matching(evidence: Evidence, calls: Calls) -> list[Step]:
    return [
        s
        for s in evidence.calls(calls.tool)
        if not unmet(calls.arguments, arguments_of(s), evidence.zone)
    ]
