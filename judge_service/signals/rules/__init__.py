"""Signals that code decides. A false alarm costs more than a miss: in doubt, a rule is silent."""

from collections.abc import Collection
from functools import cache
from pathlib import Path

from judge_service.signals.rules import calls, replies  # noqa: F401
from judge_service.signals.rules.record import Record
from judge_service.signals.rules.registry import RULES
from vitascope._text import fingerprint
from vitascope.v1 import diagnosis_pb2 as dx
from vitascope.v1.trajectory_pb2 import Trajectory


def rule_signals() -> list[dx.Signal]:
    signals = [dx.Signal(fingerprint=fingerprint(name, _code())) for name in RULES]
    for signal, rule in zip(signals, RULES.values(), strict=True):
        signal.MergeFrom(rule.signal)
    return signals


def run_rules(trajectory: Trajectory, ids: Collection[str]) -> list[dx.SignalResult]:
    record, results = Record(trajectory), []
    for name, rule in RULES.items():
        if name in ids:
            judged = list(rule.judge(record))
            findings = [
                dx.Finding(signal=name, step=f.step.index, quote=f.quote, reason=f.reason)
                for f in judged
                if f
            ]
            standing = dx.SIGNAL_STANDING_PASSED if judged else dx.SIGNAL_STANDING_NOT_APPLICABLE
            standing = dx.SIGNAL_STANDING_FAILED if findings else standing
            results.append(dx.SignalResult(signal=name, standing=standing, findings=findings))
    return results


@cache
def _code() -> str:
    return fingerprint(*(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))
