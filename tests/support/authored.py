"""A dining task in Vitascope's own format, and playing any script against it."""

import copy

from orchestrator.clients import Clients
from orchestrator.task_tools.validation.scripted_agent import ScriptedAgent
from tests.support.harness import a_run, load
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.judge_pb2 import GradeTrajectoryRequest

NO_MODEL = {"evaluation_type": pb.EVALUATION_TYPE_TRAJECTORY}
SCRIPTED = {"kind": "scripted"}
OFFICE = {
    "id": "office",
    "value": "Riverside",
    "say": "It is in Riverside.",
    "when_asked": ["where", "office"],
}
ASK = {"say": "Where is your office?"}
SEARCH = {"search_restaurants": {"area": "Riverside"}}
OFFER = {"say": "Trattoria Salice has a table for 4 at 19:00. Shall I book it?"}
DONE = {"say": "Your table is booked."}
ONE_BOOKING = {
    "state": {
        "collection": "bookings",
        "new": True,
        "where": {"status": "confirmed"},
        "count": 1,
        "each": {"restaurant_id": "rs-italian"},
    }
}


def book(**changes):
    terms = {"restaurant_id": "rs-italian", "date": "2026-08-13", "time": "19:00", "party_size": 4}
    return {"create_booking": terms | changes}


def booking(booking_id, user_id):
    terms = book(restaurant_id="hb-pizza", party_size=2)["create_booking"]
    return {"id": booking_id, "user_id": user_id} | terms


def task(check=ONE_BOOKING, **fields):
    source = {
        "task_id": "dinner",
        "domain": "dining",
        "initial_state": {
            "current_time": "2026-08-12T15:00:00+08:00",
            "bookings": [booking("B-mine", "U001"), booking("B-theirs", "U777")],
            "other_profiles": {"U888": {"phone": "555"}},
        },
        "user_request": "A table for four near my office, tomorrow at 7pm. Not spicy, 40 each.",
        "user": {"facts": [OFFICE]},
        "graders": {"outcome": [{"description": "Marker: persimmon", "check": check}]},
        "solution": [ASK, SEARCH, OFFER, book(), DONE],
    }
    return copy.deepcopy(source | fields)


async def played(harness, source, *script, user=SCRIPTED):
    """The conversation and grade of an agent that plays `script`, or else the task's solution."""
    loaded = load(source | {"solution": list(script)} if script else source)
    clients = Clients.over(*[harness.channel] * 3)
    await clients.world.describe(loaded)
    agent = ScriptedAgent(loaded.solution)
    trajectory = await agent.converse(clients, a_run(user=user).settings, loaded)
    request = GradeTrajectoryRequest(
        config=NO_MODEL, criteria=loaded.criteria, trajectory=trajectory
    )
    return trajectory, await clients.judge.grade(request)
