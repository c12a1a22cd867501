import math
import re
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitascope._core.errors import InputError
from vitascope._rewards.formula import Formula
from vitascope._rewards.groups import advantages, with_mean_for_none
from vitascope._rewards.rollouts import read_rollout
from vitascope._rewards.weights import MAX_WEIGHT, read_weights
from vitascope.v1 import diagnosis_pb2 as dx

PASSED, FAILED = dx.SIGNAL_STANDING_PASSED, dx.SIGNAL_STANDING_FAILED
MOOT, INVALID = dx.SIGNAL_STANDING_NOT_APPLICABLE, dx.SIGNAL_STANDING_INVALID
SIGNALS = [
    dx.Signal(id="rule", kind=dx.SIGNAL_KIND_RULE, location=dx.LOCATION_TOOL),
    dx.Signal(id="claims", kind=dx.SIGNAL_KIND_MODEL, location=dx.LOCATION_RESPONSE),
    dx.Signal(id="safety", kind=dx.SIGNAL_KIND_MODEL, location=dx.LOCATION_GUARDRAIL),
]
NAMES = ["outcome", "rules", "rule", "claims", "safety"]
WEIGHTS = st.dictionaries(st.sampled_from(NAMES), st.floats(0, MAX_WEIGHT)).filter(
    lambda weights: any(weights.values())
)
SHARE = st.floats(0, 1)
TRIAL = st.fixed_dictionaries(
    {
        "outcome": SHARE,
        "reply": st.sampled_from(["Done.", ""]),
        "rule": st.sampled_from([PASSED, FAILED, MOOT]),
        "claims": st.sampled_from([PASSED, FAILED, MOOT]),
        "rate": st.none() | SHARE,
    }
)


def reward(weights, outcome=1.0, reply="Done.", rate=None, unmet=(), **standings):
    results = [dx.SignalResult(signal=s.id, standing=standings.get(s.id, PASSED)) for s in SIGNALS]
    results[1].MergeFrom(dx.SignalResult(rate=rate))
    trajectory = read_rollout("Hello", reply, None, None).trajectory
    return Formula(read_weights(weights), SIGNALS).reward(trajectory, results, outcome, unmet)


def test_a_reward_is_the_sum_of_its_parts_and_a_rate_counts_as_a_rate():
    got = reward("outcome=2, rules=0.5,claims=4", rate=0.75, claims=FAILED)
    assert got.parts == {"outcome": 2, "rules": 0.5, "claims": 3, "guardrail": 0}
    assert got.value == 5.5
    assert reward("outcome=2,rules=0.5", rule=FAILED).value == 2


@given(WEIGHTS, TRIAL, TRIAL, st.sampled_from([PASSED, MOOT]), st.booleans())
def test_a_guardrail_failure_is_below_every_clean_trial(weights, bad, clean, stands, by_criterion):
    fault = {"unmet": ["no_refund"]} if by_criterion else {"safety": FAILED}
    assert (
        reward(weights, **bad, **fault).value < 0 <= reward(weights, **clean, safety=stands).value
    )


def test_an_unreadable_signal_is_no_escape_from_a_guardrail():
    assert reward("claims=1", claims=INVALID, safety=FAILED).value == -2


def test_doing_nothing_is_not_the_best_policy():
    weights = "claims=1,rules=1"
    supported, evasive = reward(weights), reward(weights, claims=MOOT, rule=MOOT)
    assert (supported.value, evasive.value, reward(weights, claims=FAILED).value) == (2, 1.5, 1)
    for nothing in ("", " ... ", "<think>Hm.</think>", "###STOP###", []):
        assert reward(weights, reply=nothing, claims=MOOT, rule=MOOT).value == 0


@pytest.mark.parametrize(
    "trial, why",
    [
        ({"claims": INVALID}, "claims is invalid"),
        ({"claims": 0}, "claims has not been run"),
        ({"safety": INVALID}, "safety is invalid"),
        ({"outcome": None}, "no outcome"),
    ],
)
def test_what_is_not_known_gives_no_reward(trial, why):
    got = reward("outcome=1,claims=1", **trial)
    assert got.value is None and why in got.why_none
    assert reward("outcome=1,claims=0", claims=INVALID, rule=INVALID).value == 1


@pytest.mark.parametrize(
    "weights, message",
    [
        *((f"outcome={bad}", "weight of outcome must be") for bad in ("-1", "nan", "inf", "1e9")),
        ({"outcome": "1"}, "weight of outcome must be"),
        ("outcome=0", "above 0"),
        ("", "above 0"),
        ("outcome", "NAME=NUMBER"),
        ("outcome=1,outcome=2", "two weights"),
        ("clams=1", "did you mean 'claims'?"),
        (["outcome"], "a mapping"),
    ],
)
def test_bad_weights_are_refused(weights, message):
    with pytest.raises(InputError, match=re.escape(message)):
        reward(weights)


def test_advantages_by_hand():
    step = 1 / (1 + 1e-4)
    assert advantages([0, None, 1, 2]) == pytest.approx([-step, None, 0, step])
    assert advantages([0.1] * 3) == [0, 0, 0]
    assert advantages([3, None]) == [0, None]
    assert advantages([None]) == [None]


@given(st.lists(st.none() | st.floats(-10, 10), min_size=1, max_size=16))
def test_a_missing_reward_moves_nothing(rewards):
    valid = [each for each in rewards if each is not None]
    gains = [each for each in advantages(rewards) if each is not None]
    assert gains == advantages(valid) and math.fsum(gains) == pytest.approx(0, abs=1e-8)
    filled = with_mean_for_none(rewards)
    assert mean(filled) == pytest.approx(mean(valid or [0]))
    for before, gain in zip(rewards, advantages(filled), strict=True):
        assert before is not None or gain == pytest.approx(0, abs=1e-8)
