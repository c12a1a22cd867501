"""What a rule is. One is registered by being written."""

import inspect
from collections.abc import Callable, Iterator
from typing import NamedTuple

from judge_service.signals.rules.record import Record
from vitascope.v1 import diagnosis_pb2 as dx
from vitascope.v1.trajectory_pb2 import Step


class Fault(NamedTuple):
    step: Step
    quote: str
    reason: str


Judge = Callable[[Record], Iterator[Fault | None]]
"""Yields a fault, or None, for each thing that it could judge. With nothing, it does not apply."""


class Rule(NamedTuple):
    signal: dx.Signal
    judge: Judge


RULES: dict[str, Rule] = {}


def rule(
    location: dx.Location.ValueType, concern: dx.Concern.ValueType, title: str, chinese_title: str
) -> Callable[[Judge], Judge]:
    """The function's name is the signal's id, and its docstring the description."""

    def register(judge: Judge) -> Judge:
        signal = dx.Signal(
            id=judge.__name__,
            kind=dx.SIGNAL_KIND_RULE,
            location=location,
            concern=concern,
            title=title,
            chinese_title=chinese_title,
            description=" ".join((inspect.getdoc(judge) or "").split()),
        )
        RULES[signal.id] = Rule(signal, judge)
        return judge

    return register
