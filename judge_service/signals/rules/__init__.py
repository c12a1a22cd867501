"""Signals that code decides. A false alarm costs more than a miss: in doubt, a rule is silent."""

import logging
from collections.abc import Collection

from judge_service import grading
from judge_service.signals.quotes import is_quoted_from
from judge_service.signals.rules import (  # noqa: F401  Importing them registers their rules.
    calls,
    grounding,
    prices,
    privacy,
    replies,
    reports,
    timeliness,
    writes,
)
from judge_service.signals.rules.record import Record
from judge_service.signals.rules.registry import RULES, Fault
from vitascope._core.text import fingerprint, shorten, well_formed
from vitascope._language import speech
from vitascope.v1 import diagnosis_pb2 as dx

VERSION = 2
"""Raise it with any change to what a rule finds, or to which step is the cause."""
_MOST_FINDINGS = 20
_LONGEST_TEXT = 240
_log = logging.getLogger(__name__)


def rule_signals() -> list[dx.Signal]:
    # Rules share the grader's checks and its reading of the words.
    edition = str(VERSION), str(grading.VERSION), speech.lexicon_fingerprint()
    signals = [dx.Signal(fingerprint=fingerprint(name, *edition)) for name in RULES]
    for signal, rule in zip(signals, RULES.values(), strict=True):
        signal.MergeFrom(rule.signal)
    return signals


def run_rules(record: Record, ids: Collection[str]) -> list[dx.SignalResult]:
    return [_run(name, record) for name in RULES if name in ids]


def _run(name: str, record: Record) -> dx.SignalResult:
    result = dx.SignalResult(signal=name, standing=dx.SIGNAL_STANDING_NOT_APPLICABLE)
    faults: dict[int, Fault] = {}
    try:
        for fault in RULES[name].judge(record):
            result.standing = dx.SIGNAL_STANDING_PASSED
            if fault:
                faults.setdefault(fault.step.index, fault)
            if len(faults) == _MOST_FINDINGS:
                break
    except Exception as error:  # A defect in one rule must not cost a run its other results.
        _log.exception("the rule %s raised", name)
        result.standing = dx.SIGNAL_STANDING_INVALID
        result.detail = f"the rule raised {type(error).__name__}"
        return result
    for index, fault in sorted(faults.items()):
        reason = well_formed(shorten(fault.reason, _LONGEST_TEXT))
        result.findings.add(signal=name, step=index, quote=_quote(fault), reason=reason)
        result.standing = dx.SIGNAL_STANDING_FAILED
    return result


def _quote(fault: Fault) -> str:
    """A value may be spelled another way in the step's JSON. The whole then stands in for it."""
    step = fault.step
    texts = (fault.quote, step.call.arguments_json, step.call.tool, step.text)
    quotes = (well_formed(text.strip()[:_LONGEST_TEXT]) for text in texts)
    return next((quote for quote in quotes if is_quoted_from(step, quote)), "")
