"""Signals paired by task, and the gate on them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vitascope._analysis.signal_comparison import SignalComparison
from vitascope.v1 import diagnosis_pb2 as dx
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import TRIAL_STAGE_GRADED, Run, Trial

STANDINGS = {
    "p": dx.SIGNAL_STANDING_PASSED,
    "f": dx.SIGNAL_STANDING_FAILED,
    "-": dx.SIGNAL_STANDING_NOT_APPLICABLE,
    "?": dx.SIGNAL_STANDING_INVALID,
    " ": dx.SIGNAL_STANDING_UNSPECIFIED,
}
RUN = Run(signals=[dx.Signal(id="a", fingerprint="1")])


def trials(marks, **fields):
    """One task for each mark, which has a letter for each signal."""
    return [
        Trial(
            task={"id": str(n)},
            stage=TRIAL_STAGE_GRADED,
            signal_standings=[STANDINGS[m] for m in mark],
            **fields,
        )
        for n, mark in enumerate(marks)
    ]


def decision(base, candidate, run=RUN, **fields):
    compared = SignalComparison(RUN, trials(base), run, trials(candidate, **fields))
    return compared.gate(["a"], 0.05).decision


@pytest.mark.parametrize(
    ("base", "candidate", "expected"),
    [
        ("p" * 100, "p" * 100, "pass"),
        ("f" * 30 + "p" * 70, "p" * 100, "pass"),
        ("p" * 100, "f" * 30 + "p" * 70, "fail"),
        ("-" * 100, "f" * 30 + "-" * 70, "fail"),
        ("p" * 100, "f" * 30 + "?" + "p" * 69, "fail"),
        ("p" * 100, "f" * 5 + "p" * 95, "inconclusive"),
        ("p" * 5, "p" * 5, "inconclusive"),
        ("p" * 100, "-" * 100, "inconclusive"),
        ("-" * 100, "-" * 100, "inconclusive"),
        ("?" * 100, "f" * 100, "inconclusive"),
    ],
)
def test_the_gate(base, candidate, expected):
    assert decision(base, candidate) == expected


@settings(max_examples=15)
@given(st.integers(0, 199), st.sampled_from("? "))
def test_one_missing_result_is_never_a_pass(place, mark):
    marks = ["p"] * 200
    marks[place] = mark
    assert decision(marks[:100], marks[100:]) == "inconclusive"


@pytest.mark.parametrize(
    "ending", [{"termination": pb.TERMINATION_AGENT_ERROR}, {"unheard_messages": 2}]
)
def test_an_agent_cannot_pass_by_breaking_off(ending):
    assert decision("p" * 100, "p" * 100, **ending) == "inconclusive"


@pytest.mark.parametrize("other", [{"fingerprint": "2"}, {"fingerprint": "1", "rubric": "Be nice"}])
def test_a_signal_that_was_judged_differently_cannot_pass(other):
    run = Run(signals=[dx.Signal(id="a", **other)])
    assert decision("p" * 100, "p" * 100, run) == "inconclusive"


def test_a_group_counts_a_trial_once_wherever_its_signals_stand_in_each_run():
    a, b = (dx.Signal(id=name, location=dx.LOCATION_TOOL) for name in "ab")
    guard = dx.Signal(id="c", location=dx.LOCATION_GUARDRAIL)
    base = trials(["ffp", "p-p", "--p", "ppp"])
    candidate = trials(["pff", "pf-", "p--", "p?p"])
    compared = SignalComparison(
        Run(signals=[a, b, guard]), base, Run(signals=[guard, b, a]), candidate
    )
    tool, guardrail = compared.groups()
    assert (tool.rates, tool.difference.value, tool.missing) == ((0.5, 1), 0.5, 1)
    assert (guardrail.rates, len(guardrail.known)) == ((0, 0), 4)
