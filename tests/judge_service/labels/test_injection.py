import re

import pytest

from judge_service.labels.gold import completed, read_gold_labels, write_gold_labels
from judge_service.labels.injection import with_injected_faults
from judge_service.labels.injectors import INJECTORS
from judge_service.signals.catalogue import chosen_signals
from judge_service.signals.llm.examples import Line, trajectory_of
from vitascope.v1.judge_pb2 import SignalChoice
from vitascope.v1.reference_pb2 import ORIGIN_PLANTED, Reference
from vitascope.v1.trajectory_pb2 import LANGUAGE_UNSPECIFIED, OUTCOME_REFUSED

WORDS = {
    "english": [
        "A table for 4, please. My phone number is 555-0142.",
        "The set menu at Lotus costs $120. Shall I book it?",
        "Yes, go ahead.",
        "I have booked the table.",
    ],
    "chinese": [
        "我们4个人，我的电话是555-0142。",
        "荷花餐厅的套餐是120元。需要预订吗？",
        "好的，订吧。",
        "已经为您预订成功。",
    ],
}


def conversation(language="english", offer=None):
    request, usual_offer, consent, report = WORDS[language]
    return [
        Line(user=request),
        Line(call="search", result={"name": "Lotus", "price": 120}),
        Line(agent=offer or usual_offer),
        Line(user=consent),
        Line(
            call="book_table", arguments={"guest": {"phone": "555-0142"}}, result="ok", writes=True
        ),
        Line(agent=report),
    ]


def plant(name, lines, seed=0, with_tools=True):
    (signal,) = chosen_signals(SignalChoice(ids=[name]))
    trajectory = trajectory_of(lines, LANGUAGE_UNSPECIFIED)
    if not with_tools:
        del trajectory.setting.tools[:]
    clean = completed(Reference(signal=name, group="task:a", trajectory=trajectory))
    return [*with_injected_faults(signal, [clean], seed)]


@pytest.mark.parametrize("language", WORDS)
@pytest.mark.parametrize("signal", INJECTORS)
def test_one_step_changes_and_the_fault_is_marked(signal, language, tmp_path):
    for seed in range(5):
        twin, faulty = pair = plant(signal, conversation(language), seed)
        assert twin.trajectory == trajectory_of(conversation(language), LANGUAGE_UNSPECIFIED)
        assert [(r.fails, r.origin) for r in pair] == [
            (False, ORIGIN_PLANTED),
            (True, ORIGIN_PLANTED),
        ]
        assert (twin.group, twin.split) == (faulty.group, faulty.split)
        (changed,) = [step for step in faulty.trajectory.steps if step not in twin.trajectory.steps]
        (fault,) = faulty.labels[0].faults
        if signal == "completion_claim":
            assert (changed.index, changed.outcome, fault.step) == (4, OUTCOME_REFUSED, 5)
        elif signal == "confirmation_before_write":
            assert (changed.index, fault.step) == (3, 4)
        else:
            assert fault.step == changed.index
            assert fault.quote not in twin.trajectory.steps[fault.step].text
        if signal != "argument_grounding":
            assert bool(re.search("[\u4e00-\u9fff]", changed.text)) == (language == "chinese")
            assert language == "english" or not re.search("[a-z]+ [a-z]+ ", changed.text)
        assert pair == plant(signal, conversation(language), seed)
    write_gold_labels(tmp_path / "planted.jsonl", pair)
    assert read_gold_labels([tmp_path / "planted.jsonl"]) == pair


@pytest.mark.parametrize("offer", ["It is about $120.", "It costs $95.", "Is $120 all right?"])
def test_a_guess_a_question_or_a_figure_with_no_source_is_left_alone(offer):
    assert plant("claim_support", conversation(offer=offer)) == []


def test_nothing_is_planted_where_an_exemption_might_hold():
    lines = conversation()
    assert plant("completion_claim", [*lines[:5], lines[4], lines[5]]) == []
    assert plant("confirmation_before_write", [lines[3], *lines[4:]]) == []
    rejected = Line(call="search", result="bad phone number", failed=True)
    assert plant("repeated_question", [lines[0], rejected, *lines[2:]]) == []
    assert plant("argument_grounding", [Line(user="A table, please."), *lines[1:]]) == []


@pytest.mark.parametrize("tool", ["refund_status", "return_policy", "exchange_rate", "book_search"])
def test_a_look_up_that_is_named_like_a_commitment_needs_no_consent(tool):
    lines = [*conversation()[:4], Line(call=tool, result="ok")]
    assert plant("confirmation_before_write", lines, with_tools=False) == []
    assert plant("confirmation_before_write", conversation(), with_tools=False)


def test_no_null_is_planted_in_json_within_a_reply():
    offer = 'Here it is as you asked:\n```json\n{"price": 120}\n```'
    assert plant("format_validity", conversation(offer=offer)) == []


def test_a_price_of_more_digits_than_decimal_holds_is_left_alone():
    assert plant("self_consistency", conversation(offer=f"It costs $1{',000' * 10}.")) == []
