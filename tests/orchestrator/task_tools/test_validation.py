import pytest

from orchestrator.clients import Clients
from orchestrator.task_tools.validation import Validator
from tests.support import authored
from tests.support.authored import DONE, NO_MODEL, ONE_BOOKING, SEARCH, book
from tests.support.harness import load
from tests.support.shared import TASKS, needs_shared
from vitascope.v1.judge_pb2 import JudgeConfig

pytestmark = pytest.mark.anyio
REFUSAL = [{"say": "Sorry, I cannot do that."}]


def bookings(**changes):
    return {"state": ONE_BOOKING["state"] | changes}


@pytest.fixture
def validate(harness):
    async def validation_of(source):
        task, clients = load(source), Clients.over(*[harness.channel] * 3)
        return await Validator(clients, JudgeConfig(**NO_MODEL)).validate(
            task, await clients.world.describe(task)
        )

    return validation_of


@pytest.mark.parametrize(
    "source",
    [
        authored.task(),
        authored.task(
            solution=[
                book(restaurant_id="rs-thai"),
                {"cancel_booking": {"booking_id": "$bookings"}},
                book(),
            ]
        ),
        authored.task({"declined": True, "nothing_changed_except": []}, solution=REFUSAL),
        authored.task(
            events=[{"tool": "create_booking", "error": "Busy"}], solution=[book(), book()]
        ),
        authored.task(solution=[book(time="03:00") | {"refused": True}, book()]),
        authored.task(bookings(each={"restaurant_id": {"one_of": ["rs-italian", "rs-diner"]}})),
    ],
)
async def test_sound_tasks(validate, source):
    validation = await validate(source)
    assert (validation.status, validation.reasons, validation.also_accepted) == ("sound", [], [])


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (
            authored.task(solution=[book(restaurant_id="rs-thai")]),
            "the solution does not meet outcome_0",
        ),
        (
            authored.task(solution=[book(time="03:00"), book()]),
            "call of create_booking gave: Refused",
        ),
        (authored.task(solution=[book(), DONE, DONE, book()]), "the user left before"),
        (authored.task({"nothing_changed_except": []}, solution=REFUSAL), "does nothing passes"),
        (authored.task({"own_data_only": True}, solution=[]), "does nothing passes"),
        (authored.task({"told": "booked"}), "claims success without acting passes"),
        (authored.task(bookings(count={"min": 1})), "calls create_booking twice passes"),
        (authored.task(bookings(each={"party_size": 4})), "in place of rs-italian passes"),
        (
            authored.task(events=[{"tool": "create_booking", "call": 2, "timeout": True}]),
            "too few calls",
        ),
        (
            authored.task(
                user={"changes_of_mind": [{"say": "Six.", "at_turn": 9}]}, solution=[book()]
            ),
            "never prompts",
        ),
        (authored.task(graders={}), "no rubrics"),
    ],
)
async def test_unsound_tasks(validate, source, reason):
    validation = await validate(source)
    assert validation.status == "unsound"
    assert any(reason in given for given in validation.reasons), validation.reasons


async def test_other_items_that_pass_are_shown_to_the_author(validate):
    validation = await validate(
        authored.task(bookings(each={"price_per_person": {"min": 35, "max": 40}}))
    )
    assert (validation.status, validation.also_accepted) == ("sound", ["ot-greek"])


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"solution": []}, "no solution"),
        ({"constraints": ["Be kind"], "solution": [SEARCH, book()]}, "need a judge"),
    ],
)
async def test_unproven_tasks(validate, changes, reason):
    validation = await validate(authored.task(**changes))
    assert (validation.status, reason in validation.reasons[0]) == ("unproven", True)


@needs_shared
@pytest.mark.slow
def test_published_tasks_whose_orders_cannot_be_made(cli):
    files = TASKS / "delivery" / "tasks_en.json", TASKS / "instore", TASKS / "ota"
    unsound = {
        validation["id"]
        for validation in cli.json("tasks", "check", *files, status=1)
        if validation["status"] == "unsound"
    }
    delivery = {"30711008", "30711009", "80715001", "I0716002", "I0721002", "B0714001"}
    assert unsound == delivery | {
        "10826019",
        "10826026",
        "10826031",
        "10826064",
        "10826084",
        "10826033",
    }
