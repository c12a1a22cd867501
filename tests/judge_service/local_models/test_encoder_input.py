"""Saved students depend on these very passages. A change to them needs a new format version."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge_service.local_models.encoder.passages import passages_for
from judge_service.signals.llm.definition import built_in_files, read_definition
from judge_service.signals.llm.examples import Line, trajectory_of
from judge_service.signals.llm.places import marked, places_in
from judge_service.signals.quotes import is_quoted_from
from vitascope.v1.diagnosis_pb2 import Finding
from vitascope.v1.trajectory_pb2 import LANGUAGE_ENGLISH

CLAIMS = read_definition(built_in_files()["claim_support"])
SHOP = {
    "hours": {"Monday": "9:0-17:0", "Tuesday": "9:0-17:0", "Saturday": "10:0-14:30"},
    "attributes": {"Parking": {"valet": False, "street": True}, "WiFi": None, "TakeOut": True},
    "reviews": [{"text": "We waited an hour. The dumplings were superb."}],
}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=20),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner, max_size=3)
    ),
    max_leaves=8,
)


def conversation(result, reply):
    lines = [Line(user="Hello"), Line(call="look", result=result), Line(agent=reply)]
    return trajectory_of(lines, LANGUAGE_ENGLISH)


def passages(result, reply):
    trajectory = conversation(result, reply)
    return passages_for(trajectory, CLAIMS, places_in(trajectory, CLAIMS))


@pytest.mark.parametrize(
    ("result", "reply", "evidence", "unit"),
    [
        (
            SHOP,
            "It has valet parking, Wi-Fi and takeout.",
            "has take out. wi fi is unknown. no valet parking.",
            "It has valet parking, Wi-Fi and takeout.",
        ),
        (
            SHOP,
            "It is open daily until 6 p.m.",
            "hours: open three days a week, varying hours: Monday and Tuesday 9:00 to 17:00, "
            "Wednesday to Friday closed, Saturday 10:00 to 14:30, Sunday closed. Unknown: wi fi. "
            "Not mentioned: until, 18:00.",
            "It is open daily until 18:00",
        ),
        (
            SHOP,
            "People love the dumplings.",
            "text: The dumplings were superb. Unknown: wi fi. Not mentioned: People, love.",
            "People love the dumplings.",
        ),
        (
            '{"name": "江边火锅", "rating": 4.2}\n{"name": "巷口面馆", "rating": 4.8}',
            "江边火锅评分4.9。",
            "江边火锅: rating 4.2. Not mentioned: 锅评分, 4.9.",
            "江边火锅评分4.9。",
        ),
    ],
)
def test_a_unit_gets_the_facts_that_bear_on_it(result, reply, evidence, unit):
    assert passages(result, reply) == [(evidence, unit)]


def test_a_claim_is_not_backed_by_what_comes_after_it():
    lines = [Line(agent="It has a sauna."), Line(call="look", result={"sauna": True})]
    trajectory = trajectory_of([*lines, Line(agent="It has a sauna.")], LANGUAGE_ENGLISH)
    before, after = passages_for(trajectory, CLAIMS, places_in(trajectory, CLAIMS))
    assert before.evidence == "" and after.evidence.startswith("has sauna.")


def test_a_quote_marks_the_sentences_that_it_runs_through():
    reply = "Go to 3 W. Main St. by 9 a.m. or so. It is  cheap! It is far.\n1. Walk"
    places = places_in(conversation("", reply), CLAIMS)
    assert [place.text[-4:] for place in places] == [" so.", "eap!", "far.", "Walk"]
    assert marked(places, [Finding(step=2, quote="is cheap! It")]) == [False, True, True, False]
    assert marked(places, [Finding(step=2)]) == [True] * 4


@given(JSON, st.text(min_size=1, max_size=200))
def test_any_result_and_reply_give_short_passages_and_quotable_units(result, reply):
    trajectory = conversation(result, reply)
    places = places_in(trajectory, CLAIMS)
    assert all(is_quoted_from(trajectory.steps[2], place.quote) for place in places)
    assert all(len("".join(p)) < 2000 for p in passages_for(trajectory, CLAIMS, places))
