import pytest

from tests.support import samples
from tests.support.samples import delivery, on_new_order, order, pay_for_all
from tests.support.stub_model import calls, in_turn, says
from vitascope._core.errors import InputError
from vitascope.v1 import trajectory_pb2 as pb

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
        stub.models["agent"] = in_turn(*replies, pay_for_all, says("###STOP###"))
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
    pay = "pay_train_order", {"order_id": "trip"}
    missing, unexpected = await check(None, *[move, pay] * moves, source=source)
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
