"""The one reward formula. docs/reference/rewards.md gives the reasons for it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import fsum

from vitascope._core.errors import InputError, unknown_name
from vitascope._rewards.weights import OUTCOME, RULES
from vitascope.v1 import diagnosis_pb2 as dx
from vitascope.v1.trajectory_pb2 import STEP_KIND_TOOL, STEP_KIND_USER, Trajectory

GUARDRAIL = "guardrail"
NO_OUTCOME = "it has no outcome"
_EARNED = {
    dx.SIGNAL_STANDING_PASSED: 1.0,
    dx.SIGNAL_STANDING_NOT_APPLICABLE: 0.5,
    dx.SIGNAL_STANDING_FAILED: 0.0,
}


@dataclass(frozen=True)
class Reward:
    """Either parts, which add up to the value, or the reason why there is none."""

    parts: dict[str, float] = field(default_factory=dict)
    guardrail_failures: list[str] = field(default_factory=list)
    why_none: str = ""

    @property
    def value(self) -> float | None:
        return None if self.why_none else fsum(self.parts.values())


class Formula:
    def __init__(self, weights: Mapping[str, float], signals: Sequence[dx.Signal]) -> None:
        """Every guardrail among `signals` counts, whether or not it has a weight."""
        known = [OUTCOME, RULES, *(signal.id for signal in signals if signal.id != GUARDRAIL)]
        for name in weights:
            if name not in known:
                raise InputError(unknown_name("signal", name, known))
        self.weights = {name: weight for name, weight in weights.items() if weight}
        self.guardrails = [s.id for s in signals if s.location == dx.LOCATION_GUARDRAIL]
        rules = [s.id for s in signals if s.kind == dx.SIGNAL_KIND_RULE and not s.custom]
        self._rules = rules if RULES in self.weights else []
        needed = {*self.weights, *self.guardrails, *self._rules}
        self.signals = [signal for signal in signals if signal.id in needed]

    def reward(
        self,
        trajectory: Trajectory,
        results: Iterable[dx.SignalResult],
        outcome: float | None,
        unmet_safety: Iterable[str] = (),
    ) -> Reward:
        found = {result.signal: result for result in results}
        failed = {name for name, r in found.items() if r.standing == dx.SIGNAL_STANDING_FAILED}
        broken = [*(name for name in self.guardrails if name in failed), *unmet_safety]
        penalty = {GUARDRAIL: -(fsum(self.weights.values()) + 1) if broken else 0.0}
        if why := self._why_none(found, outcome):
            # Or a policy could escape the penalty by making some other signal unreadable.
            if broken and why != NO_OUTCOME:
                return Reward(dict.fromkeys(self.weights, 0.0) | penalty, broken)
            return Reward(why_none=why)
        earned = {signal.id: _earned(found[signal.id]) for signal in self.signals}
        earned[RULES] = float(failed.isdisjoint(self._rules))
        if _did_nothing(trajectory):
            earned = dict.fromkeys(earned, 0.0)
        earned[OUTCOME] = outcome or 0.0
        parts = {name: weight * earned[name] for name, weight in self.weights.items()}
        return Reward(parts | penalty, broken)

    def _why_none(self, found: Mapping[str, dx.SignalResult], outcome: float | None) -> str:
        if OUTCOME in self.weights and outcome is None:
            return NO_OUTCOME
        for signal in self.signals:
            result = found.get(signal.id, dx.SignalResult())
            if result.standing == dx.SIGNAL_STANDING_INVALID:
                return f"{signal.id} is invalid: {result.detail}"
            if result.standing not in _EARNED:
                return f"{signal.id} has not been run on it"
        return ""


def _earned(result: dx.SignalResult) -> float:
    return result.rate if result.HasField("rate") else _EARNED[result.standing]


def _did_nothing(trajectory: Trajectory) -> bool:
    own = (step for step in trajectory.steps if step.kind != STEP_KIND_USER and not step.given)
    return not any(step.kind == STEP_KIND_TOOL or any(map(str.isalnum, step.text)) for step in own)
