"""Write your own rule: a function that finds faults in one conversation.

    from vitascope.signals import Finding, rule

    @rule
    def says_pineapple(trajectory):
        '''The agent mentions pineapple.'''
        return [
            Finding(step=step.index, quote="pineapple", reason="It is off the menu.")
            for step in trajectory.steps
            if step.kind == "agent" and "pineapple" in step.text
        ]

`vitascope diagnose RUN --signals mine.py` runs every rule in that file.
"""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, overload

from vitascope._core import enums
from vitascope._trajectory.view import Step, Trajectory
from vitascope.v1 import diagnosis_pb2 as pb

__all__ = ["Finding", "NotApplicable", "Rule", "Step", "Trajectory", "rule"]

Location = Literal["thinking", "tool", "response", "guardrail", "user_wise"]
Concern = Literal["relevance", "factuality", "timeliness", "reliability", "planning"]
_T = TypeVar("_T", bound=Trajectory)


@dataclass(frozen=True)
class Finding:
    """One fault. A rule's first finding on each step is kept, for up to 20 steps."""

    step: int
    """The index of the step at fault."""
    quote: str
    """The words that show the fault. If the step does not hold them, its start is quoted."""
    reason: str
    """What is wrong, in a sentence."""


class NotApplicable(Exception):
    """Raise this when a rule has nothing to judge, which is neither a pass nor a failure.

    Findings that the rule has already yielded still count.
    """


@dataclass(frozen=True)
class Rule:
    """A function decorated with `rule`. Calling the rule calls the function."""

    function: Callable[[Any], Iterable[Finding]]
    signal: pb.Signal

    def __call__(self, trajectory: Trajectory) -> Iterable[Finding]:
        return self.function(trajectory)


@overload
def rule(function: Callable[[_T], Iterable[Finding]], /) -> Rule: ...
@overload
def rule(
    *,
    location: Location = "response",
    concern: Concern | None = None,
    title: str = "",
    chinese_title: str = "",
) -> Callable[[Callable[[_T], Iterable[Finding]]], Rule]: ...
def rule(
    function: Callable[[_T], Iterable[Finding]] | None = None,
    /,
    *,
    location: Location = "response",
    concern: Concern | None = None,
    title: str = "",
    chinese_title: str = "",
) -> Rule | Callable[[Callable[[_T], Iterable[Finding]]], Rule]:
    """Make a function a rule signal. Its name is the signal's id, its docstring the description.

    The function takes a `Trajectory`, and returns or yields `Finding`s. With none, the trial
    passes. If it raises anything but `NotApplicable`, its result for that trial is invalid.

    Args:
        location: The signal's row in the report's grid. `guardrail` and `user_wise` are outside it.
        concern: Its column, by default `reliability`. A signal outside the grid has none.
        title: What a failure is called in reports, by default the function's name.
        chinese_title: The same in Chinese, by default `title`.
    """
    is_in_grid = location not in ("guardrail", "user_wise")
    if concern and not is_in_grid:
        raise ValueError("a concern goes with the locations thinking, tool and response")

    def decorate(function: Callable[[_T], Iterable[Finding]]) -> Rule:
        name = getattr(function, "__name__", "")
        is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
        if is_async or not name.isidentifier():
            raise TypeError("@rule goes on a named function that is not async")
        signal = pb.Signal(
            id=name,
            kind=pb.SIGNAL_KIND_RULE,
            location=enums.parse(pb.Location, location),
            title=title or name.replace("_", " ").strip().capitalize(),
            description=" ".join((function.__doc__ or "").split()),
        )
        if is_in_grid:
            signal.concern = enums.parse(pb.Concern, concern or "reliability")
        signal.chinese_title = chinese_title or signal.title
        return Rule(function, signal)

    return decorate if function is None else decorate(function)
