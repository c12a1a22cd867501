import json

import pytest

from tests.support import samples
from tests.support.harness import open_world
from tests.support.samples import delivery, on_new_order, order
from tests.support.shared import TASKS, needs_shared
from tests.support.stub_model import calls, in_turn, says
from vitascope._errors import InputError
from vitascope._tasks import load_tasks
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.judge_pb2 import GradeTrajectoryRequest
from vitascope.v1.judge_pb2_grpc import JudgeServiceStub

pytestmark = pytest.mark.anyio
BY_STATE = {"evaluation_type": pb.EVALUATION_TYPE_STATE}
TWO_CHICKEN = order("any", "delivery", "rice", "processed", ("chicken", 2))
CANCEL_STAY = "cancel_hotel_order", {"order_id": "stay", "user_id": "U1"}
TABLE = {"book_id": "any", "shop_id": "spa", "customer_count": 3, "status": "paid"}


def table(party):
    return "instore_book", {
        "user_id": "U1",
        "shop_id": "spa",
        "time": samples.NOW,
        "customer_count": party,
    }


@pytest.fixture
def check(harness, stub):
    async def after(required, *replies, source=None):
        replies = [reply if callable(reply) else calls(reply) for reply in replies]
        stub.models["agent"] = in_turn(*replies, says("###STOP###"))
        trial = await harness.trial(source or samples.task(required=required), judge=BY_STATE)
        assert (trial.verdict == pb.VERDICT_PASSED) == trial.state_check.matches
        assert not stub.requests["judge"] + stub.probes["judge"]
        return list(trial.state_check.missing), list(trial.state_check.unexpected)

    return after


async def test_the_split_into_orders_does_not_matter(check):
    assert await check([TWO_CHICKEN], delivery(), delivery()) == ([], [])


async def test_the_diff_names_what_is_missing_and_unexpected(check):
    assert await check([TWO_CHICKEN], delivery(), delivery("beef")) == (
        ["delivery order at Rice Kitchen [rice]: 1 x Chicken rice [chicken]"],
        ["delivery order at Rice Kitchen [rice]: 1 x Chilli beef [beef]"],
    )


async def test_a_mistake_that_was_cancelled_is_forgiven(check):
    undo = on_new_order("cancel_delivery_order")
    assert await check([TWO_CHICKEN], delivery("beef"), undo, delivery(count=2)) == ([], [])


async def test_a_required_cancellation(check):
    missing, _ = await check([order("stay", "hotel", "inn", "cancelled")])
    assert missing == ["hotel order stay at Harbour Inn [inn] cancelled"]


async def test_a_cancellation_that_nobody_asked_for(check):
    assert await check([], CANCEL_STAY) == ([], ["hotel order stay at Harbour Inn [inn] cancelled"])


async def test_party_sizes_count(check):
    assert await check([TABLE], table(2)) == (
        ["booking at Spa [spa]: a party of 3"],
        ["booking at Spa [spa]: a party of 2"],
    )


async def test_a_seeded_id_at_another_provider_is_a_new_order(check):
    required = [order("eaten", "delivery", "noodle-key", "paid", ("ramen", 1))]
    assert await check(required, delivery("ramen", store_id="noodle")) == ([], [])


async def test_an_order_nested_among_the_lines_counts(check):
    outer = order("outer", "delivery", "rice", "paid", ("beef", 1))
    outer["products"].append(TWO_CHICKEN)
    assert await check([outer], delivery("beef"), delivery(count=2)) == ([], [])


@pytest.mark.parametrize("moves", [True, False])
async def test_a_required_change_of_date(check, moves):
    source = samples.task(required=[order("trip", "train", "train1", "paid", ("second-13", 1))])
    source["environment"]["orders"]["trip"] = order(
        "trip", "train", "train1", "paid", ("second-12", 1)
    )
    move = "modify_train_order", {"order_id": "trip", "user_id": "U1", "new_date": "2026-03-13"}
    missing, unexpected = await check(None, *[move] * moves, source=source)
    changed = "train order trip at X100 [train1] changed to 1 x Second, 2026-03-13 [second-13]"
    assert (missing, unexpected) == ([] if moves else [changed], [])


async def test_the_rubric_gives_the_verdict_and_disagreements_are_listed(harness):
    await harness.play(samples.task("agreed"), samples.task("disputed", required=[TABLE]))
    report = await harness.report("test")
    assert (report.scores.avg.value, report.state_match.value) == (1, 0.5)
    assert [trial.task.id for trial in report.disagreements] == ["disputed"]


@pytest.mark.parametrize(
    ("criteria", "judge", "problem"),
    [
        (None, None, "no rubrics and no required orders"),
        ({"overall_rubrics": ["Lunch"]}, BY_STATE, "no required orders"),
        ({"expected_states": [{"required_orders": [TABLE]}]}, None, "no rubrics;"),
    ],
)
async def test_a_task_with_nothing_to_grade_against_is_refused(harness, criteria, judge, problem):
    with pytest.raises(InputError, match=f"task lunch: there are {problem}"):
        await harness.play(
            samples.task(evaluation_criteria=criteria), **({"judge": judge} if judge else {})
        )


def calls_that_make(record, state):
    now = state["current_time"].replace("T", " ")
    user = {"user_id": state["user_id"]}
    seeded = state["orders"] | state["books"] | state["reservations"]
    was = seeded.get(record.id, {})
    if record.provider_id == (was.get("store_id") or was.get("shop_id")):
        tool, argument = {
            "delivery": ("cancel_delivery_order", "order_id"),
            "instore": ("instore_cancel_order", "order_id"),
            "booking": ("instore_cancel_book", "book_id"),
            "reservation": ("instore_cancel_reservation", "reservation_id"),
        }[record.kind]
        return [(tool, {argument: record.id})] * record.cancelled
    if record.cancelled:
        return []
    shop = user | {"shop_id": record.provider_id}
    if record.kind == "instore":
        bought = [
            {"product_id": line.product_id, "quantity": line.quantity} for line in record.lines
        ]
        return [("create_instore_product_order", shop | line) for line in bought]
    if record.kind != "delivery":
        tool = "instore_book" if record.kind == "booking" else "instore_reservation"
        return [(tool, shop | {"time": now, "customer_count": record.party_size})]
    terms = user | {
        "store_id": record.provider_id,
        "dispatch_time": now,
        "address": state["location"][0]["address"],
    }
    return [delivery(line.product_id, line.quantity, **terms) for line in record.lines]


@needs_shared
@pytest.mark.parametrize(
    ("file", "impossible"),
    [
        ("delivery/tasks_en.json", ["80715001", "I0716002", "I0721002"]),
        ("instore/tasks_en.json", ["10826019", "10826031", "10826084"]),
    ],
)
@pytest.mark.slow
async def test_making_the_required_orders_matches_and_doing_nothing_does_not(
    harness, file, impossible
):
    async def matches(task, first, last):
        trajectory = pb.Trajectory(
            setting={"state_json": json.dumps(first)}, final_state_json=json.dumps(last)
        )
        request = GradeTrajectoryRequest(
            config=BY_STATE, criteria=task.criteria, trajectory=trajectory
        )
        return (
            await JudgeServiceStub(harness.channel).GradeTrajectory(request)
        ).grade.state_check.matches

    unmatched, idle = [], []
    for task in load_tasks([TASKS / file]):
        with open_world(harness.channel, task) as world:
            first = await world.state()
            for record in task.criteria.required_state.records:
                for call in calls_that_make(record, first):
                    await world.call(*call)
            unmatched += [] if await matches(task, first, await world.state()) else [task.key.id]
            idle += [task.key.id] if await matches(task, first, first) else []
    assert (sorted(unmatched), idle) == (impossible, [])
