from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge_service.labels.agreement import add_vote, alpha, status_of
from judge_service.labels.sampling import criterion_stratum, draw, signal_stratum
from judge_service.signals.catalogue import chosen_signals
from vitascope.v1 import diagnosis_pb2 as pb
from vitascope.v1.judge_pb2 import SignalChoice
from vitascope.v1.orchestrator_pb2 import Trial
from vitascope.v1.reference_pb2 import ORIGIN_MODEL, ORIGIN_PERSON, ORIGIN_PLANTED, Label, Reference
from vitascope.v1.trajectory_pb2 import VERDICT_FAILED, VERDICT_PASSED

PASSED, FAILED = pb.SIGNAL_STANDING_PASSED, pb.SIGNAL_STANDING_FAILED


@pytest.mark.parametrize(
    ("observers", "expected"),
    [  # The first two are worked in Krippendorff's "Computing Krippendorff's Alpha-Reliability".
        (["0100000010", "1110010000"], 0.095),
        (["123321412...", "1233224125.3", ".3332342251.", "12332441251."], 0.743),
        (["0101", "0101"], 1),
        (["000", "000"], None),
        (["01.", "..1"], None),
    ],
)
def test_alpha(observers, expected):
    found = alpha(
        [value for value in unit if value != "."] for unit in zip(*observers, strict=True)
    )
    assert found == pytest.approx(expected, abs=5e-4)


def voted(votes, reference=None):
    """Each vote is p, f or ?, then m for a model and e for an expert."""
    reference = reference or Reference()
    for number, vote in enumerate(votes.split()):
        origin = ORIGIN_MODEL if "m" in vote else ORIGIN_PERSON
        label = Label(origin=origin, labeller=str(number), expert="e" in vote)
        add_vote(reference, label, {"p": False, "f": True, "?": None}[vote[0]])
    return reference


@pytest.mark.parametrize(
    ("votes", "expected"),
    [
        ("f f", "waiting"),
        ("f f f", (True, ORIGIN_PERSON)),
        ("p p p f", "disputed"),
        ("p p ?", "disputed"),
        ("p p pm", (False, ORIGIN_MODEL)),
        ("p p p fm", (False, ORIGIN_PERSON)),
        ("p p p fme", (False, ORIGIN_PERSON)),
        ("p p f fme", (True, ORIGIN_MODEL)),
        ("p p p fe", (True, ORIGIN_PERSON)),
        ("p f f pe fe", "disputed"),
        ("p f f ?e", "set_aside"),
    ],
)
def test_what_votes_come_to(votes, expected):
    item = voted(votes)
    standing = status_of(item)
    assert ((item.fails, item.origin) if standing == "settled" else standing) == expected


def test_only_people_overturn_an_answer_that_came_from_no_vote():
    for votes, origin in (
        ("p", ORIGIN_PLANTED),
        ("pm pm pm", ORIGIN_PLANTED),
        ("p p p", ORIGIN_PERSON),
    ):
        item = voted(votes, Reference(fails=True, origin=ORIGIN_PLANTED))
        assert (item.fails, item.origin) == (origin == ORIGIN_PLANTED, origin)
    assert voted("pm pm pm pm", Reference(fails=True, origin=ORIGIN_PLANTED)).fails


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 30), min_size=3, max_size=3), st.integers(1, 40))
def test_a_draw_is_even_and_its_weights_add_up_to_the_run(sizes, size):
    strata = {
        n: [Reference(id=f"{n} {i}", group=str(n)) for i in range(s)] for n, s in enumerate(sizes)
    }
    drawn = draw(strata, size, Random(0))
    assert len({item.id for item in drawn}) == len(drawn) == min(size, sum(sizes))
    assert sum(item.weight for item in drawn) == pytest.approx(sum(sizes))
    for name, pool in strata.items() if size >= 3 else ():
        weights = [item.weight for item in drawn if item.group == str(name)]
        assert sum(weights) == pytest.approx(len(pool))
        assert len(weights) >= min(len(pool), size // 3)


@pytest.mark.parametrize(
    ("result", "verdict", "expected"),
    [
        ({"standing": PASSED, "rate": 1}, VERDICT_FAILED, "passing"),
        ({"standing": PASSED, "rate": 0.8}, VERDICT_PASSED, "borderline"),
        ({"standing": FAILED, "rate": 0.2}, VERDICT_FAILED, "failing"),
        ({"standing": FAILED, "rate": 0.2}, VERDICT_PASSED, "borderline"),
        ({"standing": FAILED, "rejected": 1}, VERDICT_FAILED, "borderline"),
        ({"standing": FAILED, "findings": [{"recovered": True}]}, VERDICT_FAILED, "borderline"),
        ({"standing": pb.SIGNAL_STANDING_INVALID}, VERDICT_FAILED, "borderline"),
        ({"standing": FAILED, "signal": "typos"}, VERDICT_FAILED, "unjudged"),
    ],
)
def test_a_signals_stratum(result, verdict, expected):
    (signal,) = chosen_signals(SignalChoice(ids=["item_relevance"]))
    trial = Trial(verdict=verdict, diagnosis={"results": [{"signal": signal.id} | result]})
    assert signal_stratum(signal, trial) == expected


def grade(*windows, **more):
    verdicts = [{"criteria": [{"id": "c", "met": met}]} for met in windows]
    return verdicts[-1] | {"windows": verdicts} | more


@pytest.mark.parametrize(
    ("grades", "expected"),
    [
        ([], "unjudged"),
        ([grade(False, True)], "passing"),
        ([grade(False, state_check={"matches": False})], "failing"),
        ([grade(True, False, True)], "borderline"),
        ([grade(True), grade(False)], "borderline"),
        ([grade(False, state_check={"matches": True})], "borderline"),
        ([grade(True, state_check={"matches": False}, verdict=VERDICT_PASSED)], "borderline"),
    ],
)
def test_a_criterions_stratum(grades, expected):
    assert criterion_stratum("c", Trial(grades=grades)) == expected
