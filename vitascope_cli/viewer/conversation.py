"""A trial's steps with what was found in them, and two trials' steps side by side."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from vitascope._core import enums
from vitascope._core.criteria import unmet_criteria
from vitascope._core.text import to_json
from vitascope._trajectory.evidence import arguments_of
from vitascope.v1.diagnosis_pb2 import Cause, Finding
from vitascope.v1.orchestrator_pb2 import Trial
from vitascope.v1.trajectory_pb2 import Grade, ReplyFlaw, Step, ToolCall
from vitascope_cli.viewer.highlights import Piece, highlighted


@dataclass(frozen=True)
class ShownStep:
    step: Step
    findings: list[Finding]
    unmet: list[str]
    """The unmet criteria that cite it."""
    cause: Cause | None
    """Set on the first bad step."""

    @property
    def notes(self) -> list[str]:
        flags = ("given", "undelivered", "stop", "scripted_error")
        flaws = [enums.label(ReplyFlaw, self.step.flaw)] if self.step.flaw else []
        return [flag for flag in flags if getattr(self.step, flag)] + flaws

    def pieces(self, text: str) -> list[Piece]:
        return highlighted(text, self.findings)

    def arguments(self, call: ToolCall) -> list[Piece]:
        """Highlight a call's arguments as written, but with no escapes, which hide Chinese."""
        written = call.arguments_json
        if "\\u" in written:
            with suppress(ValueError, RecursionError):
                written = to_json(json.loads(written))
        return self.pieces(written)


class Row(NamedTuple):
    left: ShownStep | None
    right: ShownStep | None

    @property
    def differs(self) -> bool:
        """Whether the actions differ. Two messages are hardly ever worded alike."""
        if not (self.left and self.right):
            return True
        left, right = self.left.step, self.right.step
        return _role(self.left) != _role(self.right) or (
            (arguments_of(left), left.outcome) != (arguments_of(right), right.outcome)
        )


def shown_steps(trial: Trial, grade: Grade) -> list[ShownStep]:
    findings: dict[int, list[Finding]] = defaultdict(list)
    for result in trial.diagnosis.results:
        for finding in result.findings:
            findings[finding.step].append(finding)
    unmet = unmet_criteria(grade)
    first_bad = trial.cause.step if trial.cause.HasField("step") else None
    return [
        ShownStep(
            step,
            findings[step.index],
            [criterion.id for criterion in unmet if step.index in criterion.steps],
            trial.cause if step.index == first_bad else None,
        )
        for step in trial.trajectory.steps
    ]


def aligned(left: list[ShownStep], right: list[ShownStep]) -> list[Row]:
    """Put steps of the same speaker or tool in one row, as far as their order allows."""
    matcher = SequenceMatcher(None, list(map(_role, left)), list(map(_role, right)), autojunk=False)
    return [
        Row(*pair)
        for _, start, stop, other_start, other_stop in matcher.get_opcodes()
        for pair in zip_longest(left[start:stop], right[other_start:other_stop])
    ]


def _role(shown: ShownStep) -> tuple[int, str]:
    return shown.step.kind, shown.step.call.tool
