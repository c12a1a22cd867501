import re

import pytest

from tests.support import samples
from tests.support.samples import delivery
from tests.support.stub_model import calls, in_order, in_turn, says
from vitascope.v1 import trajectory_pb2 as pb

pytestmark = pytest.mark.anyio
SOLO = {"kind": "llm_solo_agent", "model": {"name": "agent"}}
DUMMY = {"kind": "dummy_user", "model": {"name": "user"}}


async def test_the_user_hears_only_what_is_said_to_it(harness, stub):
    stub.models["agent"] = in_turn(
        calls(delivery(), text="an aside"),
        says("Ordered.", reasoning_content="a thought"),
        says("###STOP###"),
    )
    trial = await harness.trial()
    system, *dialogue = stub.requests["user"][-1]["messages"]
    assert samples.GOAL in system["content"]
    assert "Curt" in system["content"]
    assert not any(rubric in system["content"] for rubric in samples.RUBRICS)
    assert [(message["role"], message["content"]) for message in dialogue] == [
        ("user", trial.trajectory.greeting),
        ("assistant", "Lunch, please."),
        ("user", "Ordered."),
    ]


async def test_the_agent_learns_only_the_users_words(harness, stub):
    stub.models["user"] = in_turn(says("<think>I want persimmon</think>Lunch."), says("Bye."))
    trial = await harness.trial()
    assert trial.trajectory.steps[0].reasoning == "I want persimmon"
    seen = str(stub.requests["agent"])
    assert "'Lunch.'" in seen
    for secret in ("persimmon", "Curt", samples.RUBRICS[0], trial.trajectory.greeting):
        assert secret not in seen


@pytest.mark.parametrize("token", ["###STOP###", "###TRANSFER###", "###OUT-OF-SCOPE###"])
async def test_words_that_come_with_a_stop_reach_the_agent(harness, stub, token):
    stub.models["user"] = in_order(says(f"Yes, order it. {token}"))
    trial = await harness.trial()
    first = trial.trajectory.steps[0]
    assert (first.text, first.stop) == ("Yes, order it.", True)
    assert (trial.termination, trial.verdict) == (pb.TERMINATION_USER_STOP, pb.VERDICT_PASSED)


async def test_an_empty_turn_alone_is_tried_again(harness, stub):
    stub.models["user"] = in_order(says("Lunch."), says(" "), says("Bye."))
    trial = await harness.trial()
    assert (trial.verdict, trial.attempts, trial.usage.user.requests) == (pb.VERDICT_PASSED, 1, 3)


@pytest.mark.parametrize("text", ["", "###STOP###"])
async def test_a_user_who_never_speaks_is_not_the_agents_fault(harness, stub, text):
    stub.models["user"] = in_order(says(text))
    trial = await harness.trial()
    assert (trial.verdict, trial.blame) == (pb.VERDICT_INVALID, pb.BLAME_USER_SIM)


async def test_the_dummy_user_speaks_once_and_the_solo_agent_works_alone(harness, stub):
    trial = await harness.trial(agent=SOLO, user=DUMMY)
    assert (trial.verdict, trial.termination) == (pb.VERDICT_PASSED, pb.TERMINATION_USER_STOP)
    (asked,) = stub.requests["user"]
    assert "one message" in asked["messages"][0]["content"]
    assert "works alone" in stub.requests["agent"][0]["messages"][0]["content"]


@pytest.mark.parametrize("players", [{}, {"agent": SOLO, "user": DUMMY}])
@pytest.mark.parametrize(("goal", "chinese"), [("Order lunch.", False), ("帮我点午饭。", True)])
async def test_every_prompt_is_in_the_tasks_language(harness, stub, players, goal, chinese):
    await harness.trial(samples.task(instructions=goal), **players)
    for role in ("agent", "user", "judge"):
        opening = stub.requests[role][0]["messages"][0]["content"][:20]
        assert bool(re.search("[\u4e00-\u9fff]", opening)) == chinese
