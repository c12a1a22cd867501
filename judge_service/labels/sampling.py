"""Drawing items to label, evenly from those that the judge passed, failed and nearly did."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle, pairwise
from random import Random
from typing import Literal

from judge_service.signals.llm.definition import parse_definition
from vitascope._core.text import fingerprint
from vitascope.v1 import diagnosis_pb2 as pb
from vitascope.v1.orchestrator_pb2 import Trial
from vitascope.v1.reference_pb2 import Reference
from vitascope.v1.trajectory_pb2 import VERDICT_PASSED, CriterionResult

Stratum = Literal["passing", "failing", "borderline", "unjudged"]
_NEAR_THE_PASSING_RATE = 0.1 + 1e-9


def signal_stratum(signal: pb.Signal, trial: Trial) -> Stratum:
    result = next((r for r in trial.diagnosis.results if r.signal == signal.id), None)
    if result is None:
        return "unjudged"
    failed = result.standing == pb.SIGNAL_STANDING_FAILED
    needed = signal.definition_json and parse_definition(signal.definition_json).passing_rate
    doubts = (
        result.standing == pb.SIGNAL_STANDING_INVALID,
        result.rejected,
        needed and result.HasField("rate") and abs(result.rate - needed) <= _NEAR_THE_PASSING_RATE,
        result.findings and all(finding.recovered for finding in result.findings),
        failed and trial.verdict == VERDICT_PASSED,
    )
    return "borderline" if any(doubts) else "failing" if failed else "passing"


def criterion_stratum(criterion: str, trial: Trial) -> Stratum:
    def verdicts(results: Iterable[CriterionResult]) -> list[bool]:
        return [result.met for result in results if result.id == criterion and not result.undecided]

    by_grade = verdicts(result for grade in trial.grades for result in grade.criteria)
    if not by_grade:
        return "unjudged"
    latest, met = trial.grades[-1], by_grade[-1]
    by_window = verdicts(result for window in latest.windows for result in window.criteria)
    state = latest.state_check
    doubts = (
        len(set(by_grade)) > 1,
        not verdicts(latest.criteria),
        # Going from unmet to met is only the conversation's progress.
        (True, False) in pairwise(by_window),
        state.matches and not met,
        latest.HasField("state_check") and not state.matches and latest.verdict == VERDICT_PASSED,
    )
    return "borderline" if any(doubts) else "passing" if met else "failing"


def draw(
    strata: Mapping[Stratum, Sequence[Reference]], size: int, generator: Random
) -> list[Reference]:
    """Draw evenly from the strata, and weight each item so that the sample represents them all."""
    pools = [[*pool] for pool in strata.values() if pool]
    if size < len(pools):  # No weight could make up for a stratum that is left out.
        pools = [[item for pool in pools for item in pool]]
    shares = [0] * len(pools)
    left, turns = min(size, sum(map(len, pools))), cycle(range(len(pools)))
    while left:
        if shares[turn := next(turns)] < len(pools[turn]):
            shares[turn] += 1
            left -= 1
    drawn = []
    for pool, share in zip(pools, shares, strict=True):
        some, name = generator.sample(pool, share), fingerprint(*sorted(item.id for item in pool))
        for item in some:
            item.weight = (item.weight or 1) * len(pool) / share
        total = sum(item.weight for item in some)
        for item in some:
            item.stratum, item.stratum_weight = name, total
        drawn += some
    return drawn
