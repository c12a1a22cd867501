"""The state check on right and wrong orders for every published task."""

import json
import re
from datetime import datetime, timedelta

import pytest

from orchestrator.task_tools.validation.required_orders import calls_that_make
from tests.support.harness import open_world
from tests.support.ordering import state_check_after
from tests.support.shared import TASKS, needs_shared
from vitascope._core.dates import year_first
from vitascope._core.state import leaves
from vitascope._tasks import load_tasks

pytestmark = [pytest.mark.anyio, pytest.mark.slow, needs_shared]
IMPOSSIBLE = {
    "delivery/tasks_en.json": ["80715001", "I0716002", "I0721002"],
    "delivery/tasks.json": ["80715001", "I0716002", "I0721002"],
    "instore/tasks_en.json": ["10826019", "10826031", "10826084"],
    "ota/transcribed.json": [],
    "ota/synthetic_en.json": [],
    "cross_domain/transcribed.json": [],
    "cross_domain/synthetic.json": [],
}
# What the rubric asks for, where a required order has a slip.
TIMES = {
    ("10826013", "2025-02-27 16:00:00"): "2024-02-27 16:00:00",
    ("10826033", "2024-12-2 18:00:00"): "2024-12-22 18:00:00",
    ("10826322", "2025-11-19 20:00:00"): "2025-11-20 20:00:00",
}
DISPATCH = {
    "10721003": "2025-06-01 00:00:00",
    "30711003": "2025-11-28 17:30:00",
    "60711001": "2025-09-20 11:00:00",
    "90714001": "2025-08-10 17:30:00",
    "90716001": "2025-10-10 09:20:00",
}
CANCELLED = {"30711008": "30711008O01", "80716002": "80716002T01"}
ADDRESS = re.compile(r"delivery address .*?should be (?:set to )?(.*)|地址应?该?[为是](.*)")


def entries(listed):
    for entry in listed:
        yield entry
        yield from entries(line for line in entry.get("products") or () if "products" in line)


def right_calls(task, state):
    criteria, name = json.loads(task.source_json)["evaluation_criteria"], task.key.id
    made = [("cancel_delivery_order", {"order_id": CANCELLED[name]})] if name in CANCELLED else []
    for entry in entries(criteria["expected_states"][0]["required_orders"]):
        if "store_id" in entry:
            entry["store_id"] = entry["store_id"].strip()
        if name in CANCELLED:
            if entry["status"] == "cancelled":
                continue
            entry["order_id"] = "new"
        if not (own := calls_that_make(entry, state)):
            target = {"order_id": entry["order_id"]}
            own = [("modify_delivery_order", target | {"note": entry["note"]})]
            own += [("pay_delivery_order", target)]
        for _, arguments in own:
            if time := arguments.get("time"):
                time = TIMES.get((name, time), time)
                arguments["time"] = str(datetime.fromisoformat(year_first(time)))
            if "dispatch_time" in arguments:
                given = DISPATCH.get(name) or entry.get("dispatch_time", "").strip()
                arguments["dispatch_time"] = max(given, arguments["dispatch_time"])
        made += own
    return made


def spoiled(made, argument, change):
    """With one argument of the first call that has it changed. Empty if none has."""
    for n, (tool, arguments) in enumerate(made):
        if argument in arguments:
            wrong = tool, arguments | {argument: change(arguments[argument])}
            return [*made[:n], wrong, *made[n + 1 :]]
    return []


def later(**by):
    return lambda time: str(datetime.fromisoformat(time) + timedelta(**by))


@pytest.mark.parametrize("file", IMPOSSIBLE)
async def test_right_orders_match_and_wrong_ones_do_not(harness, file):
    unmatched, missed = [], []
    for task in load_tasks([TASKS / file]):
        with open_world(harness.channel, task) as world:
            state = await world.state()
        made = right_calls(task, state)
        if not (await state_check_after(harness.channel, task, made)).matches:
            unmatched.append(task.key.id)
            continue
        assert not (await state_check_after(harness.channel, task, [])).matches
        records = task.criteria.required_state.records
        required = {record.place.address for record in records}
        stores = (store["location"]["address"] for store in state["stores"].values())
        elsewhere = [address for address in stores if address not in required]
        wrong = {
            "address": spoiled(made, "address", lambda _, places=elsewhere: places[0]),
            "day": spoiled(made, "dispatch_time", later(days=2)),
            "time": spoiled(made, "time", later(minutes=30)),
        }
        if any(r.lines and r.status not in ("unpaid", "cancelled") for r in records):
            wrong["status"] = [call for call in made if not call[0].startswith("pay")]
        for field, calls in ((field, calls) for field, calls in wrong.items() if calls):
            check = await state_check_after(harness.channel, task, calls, pay=field != "status")
            if field not in [each.field for each in check.wrong_fields]:
                missed.append((task.key.id, field))
    assert (sorted(unmatched), missed) == (IMPOSSIBLE[file], [])


@pytest.mark.parametrize("file", ["delivery/tasks_en.json", "delivery/tasks.json"])
async def test_the_address_may_be_spelled_as_the_rubric_does_but_is_not_the_users_other(
    harness, file
):
    refused, confused = [], []
    for task in load_tasks([TASKS / file]):
        source = json.loads(task.source_json)
        with open_world(harness.channel, task) as world:
            made = right_calls(task, await world.state())
        if len({arguments["address"] for _, arguments in made if "address" in arguments}) != 1:
            continue

        async def is_accepted(address, task=task, made=made):
            calls = spoiled(made, "address", lambda _: address)
            check = await state_check_after(harness.channel, task, calls)
            return "address" not in [each.field for each in check.wrong_fields], check.matches

        rubric = source["evaluation_criteria"]["overall_rubrics"]
        for address in {found[1] or found[2] for found in map(ADDRESS.search, rubric) if found}:
            if not (await is_accepted(address))[0]:
                refused.append(task.key.id)
        history = source["environment"]["user_historical_behaviors"]
        own = {*leaves([v for k, v in history.items() if re.search("address|地址", k, re.I)])}
        if len(own) > 1 and all([(await is_accepted(address))[1] for address in own]):
            confused.append(task.key.id)
    # Its rubric gives the office a second street.
    assert set(refused) <= {"30711006"}
    # One user lives on the campus where they work. The other's rubric and order disagree.
    assert set(confused) <= {"80714001", "90721003"}
