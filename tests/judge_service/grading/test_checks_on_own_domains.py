"""Records unlike the built-in ones: whole-number ids, decimal money, lists and plain values."""

import pytest

from orchestrator.clients import Clients
from orchestrator.task_tools.validation import Validator
from tests.support.authored import NO_MODEL, played
from tests.support.harness import load, running
from vitascope._core.errors import InputError, ToolCrash
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.judge_pb2 import JudgeConfig

pytestmark = pytest.mark.anyio
DOMAIN = """
from decimal import Decimal
from pydantic import Field
from vitascope.domain import Domain, Record, World

class Ticket(Record):
    id: int
    user_id: str
    fee: Decimal = Decimal(80)
    open: bool = True

class Note(Record):
    user_id: str

class Desk(World):
    tickets: list[Ticket] = []
    notes: list[Note] = []
    balance: int = Field(0, ge=0)

desk = Domain("desk", Desk)

@desk.tool("write")
def close(world: Desk, ticket_id: int) -> str:
    "Close a ticket."
    next(t for t in world.tickets if t.id == ticket_id).open = False
    return "closed"

@desk.tool("write")
def top_up(world: Desk, amount: int) -> str:
    "Add to the balance, and drop the oldest note."
    world.balance += amount
    del world.notes[:1]
    return "added"
"""
TOP_UP = {"top_up": {"amount": 3}}
CLOSE = {"close": {"ticket_id": 1}}


def task(check, *solution):
    owners = {1: "U001", 2: "U001", 3: "U9"}
    state = {
        "current_time": "2026-01-01 10:00",
        "tickets": [{"id": number, "user_id": owner} for number, owner in owners.items()],
        "notes": [{"user_id": "U001"}, {"user_id": "U9"}],
    }
    source = {"task_id": "t", "domain": "desk", "user_request": "Help.", "initial_state": state}
    return source | {"rubric": [{"description": "It holds", "check": check}], "solution": solution}


def tickets(**terms):
    return {"state": {"collection": "tickets"} | terms}


@pytest.fixture
async def desk(stub, tmp_path):
    (tmp_path / "desk.py").write_text(DOMAIN)
    async with running(tmp_path, domain_files=[tmp_path / "desk.py"]) as harness:
        yield harness


@pytest.mark.parametrize(
    ("check", "step", "holds"),
    [
        (tickets(sum={"fee": 240}, each={"fee": {"max": "100"}}), CLOSE, True),
        (tickets(sum={"fee": {"max": 10}}), CLOSE, False),
        (tickets(sum={"user_id": {"max": 10}}), CLOSE, False),
        ({"state": {"collection": "balance", "each": {"value": 3}}}, TOP_UP, True),
        ({"own_data_only": True}, TOP_UP, True),
        ({"own_data_only": True}, {"close": {"ticket_id": 3}}, False),
    ],
)
async def test_checks(desk, check, step, holds):
    _, grade = await played(desk, task(check, step))
    assert (grade.verdict == pb.VERDICT_PASSED) == holds, grade.detail


async def test_a_tool_that_breaks_its_worlds_own_constraint_has_crashed(desk):
    with pytest.raises(ToolCrash, match=r"top_up .* balance: .* greater than or equal to 0"):
        await played(desk, task({"called": "top_up"}, {"top_up": {"amount": -1}}))


async def test_a_condition_that_could_never_match_is_refused(desk):
    with pytest.raises(InputError, match="'yes' can never match: expected true or false"):
        await played(desk, task(tickets(where={"open": "yes"}, count=0), CLOSE))


@pytest.mark.parametrize(
    ("check", "step", "reason"),
    [
        (tickets(where={"open": False}, count=1), CLOSE, "in place of 1 passes"),
        ({"called": "top_up"}, TOP_UP, "calls top_up twice passes"),
    ],
)
async def test_the_prover_finds_the_gap(desk, check, step, reason):
    loaded, clients = load(task(check, step)), Clients.over(*[desk.channel] * 3)
    proof = await Validator(clients, JudgeConfig(**NO_MODEL)).validate(
        loaded, await clients.world.describe(loaded)
    )
    assert reason in proof.reasons[0]
