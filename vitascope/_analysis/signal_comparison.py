"""Two runs' signals paired by task, and whether the second may be released on them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from vitascope._analysis.comparison import Difference, Gate
from vitascope._core import trial_status
from vitascope._core.task_keys import TaskId, task_id
from vitascope.v1 import diagnosis_pb2 as dx
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import TRIAL_STAGE_MISSING, Run, Trial

_BROKEN_OFF = (
    pb.TERMINATION_MAX_STEPS,
    pb.TERMINATION_TOO_MANY_ERRORS,
    pb.TERMINATION_INVALID_AGENT_MESSAGE,
    pb.TERMINATION_AGENT_ERROR,
)
_OPEN = {dx.SIGNAL_STANDING_UNSPECIFIED, dx.SIGNAL_STANDING_INVALID}
_SEVERITY = ("pass", "inconclusive", "fail")


@dataclass
class Tally:
    """One run's trials, by their result on one signal or on a group of them."""

    failed: int = 0
    passed: int = 0
    not_applicable: int = 0
    missing: int = 0
    cut_short: int = 0
    """Those that did not fail, but ended before they had every chance to."""

    @property
    def applied(self) -> int:
        return self.failed + self.passed

    @property
    def results(self) -> int:
        return self.applied + self.not_applicable

    @property
    def rate(self) -> float:
        """The failure rate, over inapplicable trials too: one run may never risk the fault."""
        return self.failed / self.results

    def rate_with(self, more_failures: int) -> float:
        return (self.failed + more_failures) / (self.results + self.missing)

    def add(self, trial: Trial, places: Sequence[int]) -> None:
        known = trial.signal_standings if trial_status.has_conversation(trial) else ()
        found = {known[p] if p < len(known) else dx.SIGNAL_STANDING_UNSPECIFIED for p in places}
        if dx.SIGNAL_STANDING_FAILED in found:
            self.failed += 1
        elif found & _OPEN:
            self.missing += 1
        else:
            self.passed += dx.SIGNAL_STANDING_PASSED in found
            self.not_applicable += dx.SIGNAL_STANDING_PASSED not in found
            self.cut_short += trial.termination in _BROKEN_OFF or trial.unheard_messages > 0


class Change(NamedTuple):
    """The change in the share of trials that fail any of `signals`."""

    signals: list[dx.Signal]
    tasks: list[tuple[Tally, Tally]]
    """The base's and the candidate's, where a signal applied in either or a result is missing."""

    @property
    def known(self) -> list[tuple[Tally, Tally]]:
        return [
            (a, b) for a, b in self.tasks if a.results and b.results and (a.applied or b.applied)
        ]

    @property
    def rates(self) -> tuple[float, float] | None:
        known = self.known
        return (fmean(a.rate for a, _ in known), fmean(b.rate for _, b in known)) if known else None

    @property
    def difference(self) -> Difference | None:
        return Difference.of([b.rate - a.rate for a, b in known]) if (known := self.known) else None

    @property
    def missing(self) -> int:
        return sum(a.missing + b.missing for a, b in self.tasks)

    def gate(self, max_rise: float) -> Gate:
        name, points = self.signals[0].id, f"{max_rise * 100:g} points"
        if not self.tasks:
            return Gate("inconclusive", f"{name} applies to no trial")
        at_best = Difference.of([b.rate_with(0) - a.rate_with(a.missing) for a, b in self.tasks])
        if at_best.interval[0] > max_rise:
            return Gate("fail", f"{name} rises by more than {points}")
        if self.missing:
            return Gate("inconclusive", f"{name} has no result in {self.missing:,} of the trials")
        # An agent that does nothing fails no signal.
        was, now = (
            sum(t.applied / t.results for t in side) for side in zip(*self.tasks, strict=True)
        )
        if now < was / 2:
            return Gate("inconclusive", f"{name} applies less than half as often as in the base")
        at_worst = Difference.of([a.rate - b.rate_with(b.cut_short) for a, b in self.tasks])
        if at_worst.rules_out_drop(max_rise):
            return Gate("pass", f"with 90% confidence, any rise in {name} is less than {points}")
        cut_short = sum(b.cut_short for _, b in self.tasks)
        why = f", since {cut_short:,} of the trials were cut short" if cut_short else ""
        reason = f"a rise of {points} in {name} can be neither shown nor ruled out"
        return Gate("inconclusive", reason + (why or " without more tasks or trials"))


class SignalComparison:
    def __init__(
        self, base: Run, base_trials: Iterable[Trial], candidate: Run, trials: Iterable[Trial]
    ) -> None:
        first, second = _by_task(base_trials), _by_task(trials)
        self._tasks = [(first[task], second[task]) for task in first if task in second]
        before = {_identity(signal): place for place, signal in enumerate(base.signals)}
        self._places = {
            signal.id: (before[_identity(signal)], place)
            for place, signal in enumerate(candidate.signals)
            if _identity(signal) in before
        }
        self.alike = {s.id: s for s in candidate.signals if s.id in self._places}
        self.unlike = sorted({s.id for s in (*base.signals, *candidate.signals)} - {*self.alike})
        """In one run only, or with another definition, prompt or judge."""

    def of(self, signals: Sequence[dx.Signal]) -> Change:
        places = list(zip(*(self._places[signal.id] for signal in signals), strict=True))
        tasks = []
        for sides in self._tasks:
            tallies = Tally(), Tally()
            for tally, trials, of_side in zip(tallies, sides, places, strict=True):
                for trial in trials:
                    tally.add(trial, of_side)
            if any(tally.applied or tally.missing for tally in tallies):
                tasks.append(tallies)
        return Change(list(signals), tasks)

    def groups(self) -> Iterator[Change]:
        """Compare each cell of the grid, then guardrail and user-wise."""
        by_place = defaultdict(list)
        for signal in self.alike.values():
            by_place[signal.location, signal.concern].append(signal)
        return (self.of(by_place[place]) for place in sorted(by_place))

    def gate(self, ids: Iterable[str], max_rise: float) -> Gate:
        return strictest(
            self.of([self.alike[name]]).gate(max_rise)
            if name in self.alike
            else Gate("inconclusive", f"the two runs were not judged alike on {name}")
            for name in ids
        )


def strictest(gates: Iterable[Gate]) -> Gate:
    found = list(gates)
    decision = max((gate.decision for gate in found), key=_SEVERITY.index)
    return Gate(decision, "; ".join(gate.reason for gate in found if gate.decision == decision))


def _identity(signal: dx.Signal) -> tuple[str, str, str]:
    return signal.id, signal.fingerprint, signal.rubric


def _by_task(trials: Iterable[Trial]) -> dict[TaskId, list[Trial]]:
    """Group trials by task, but for those that an imported file lacks, which cannot be had."""
    tasks = defaultdict(list)
    for trial in trials:
        if trial.stage != TRIAL_STAGE_MISSING:
            tasks[task_id(trial.task)].append(trial)
    return tasks
