"""What holds in every built-in domain, whatever an agent calls and in whatever order."""

import json
import random
from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

import pytest

from tests.support import authored, samples
from tests.support.harness import load
from vitascope._core.text import fingerprint
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.world_pb2 import CallResult
from world_service.domains import BUILT_IN, VERSIONS
from world_service.registry import Registry
from world_service.session import Session

every_domain = pytest.mark.parametrize("domain", [domain.name for domain in BUILT_IN])
REGISTRY = Registry()
SEEDS, CALLS_PER_TOOL = range(3), 8
PROVIDERS = "stores", "shops", "hotels", "attractions", "flights", "trains"
DAYS = ["2026-03-12", "2026-03-13"]
USUAL = {
    "user_id": ["U1"],
    "store_id": ["rice"],
    "product_ids": [["chicken", "beef"], ["beef", "beef"], ["chicken", "chicken"]],
    "product_cnts": [[1, 1], [2, 1]],
    "address": [samples.HOME],
    "dispatch_time": [samples.NOW],
    "shop_id": ["spa"],
    "product_id": ["massage"],
    "hotel_id": ["inn"],
    "room_id": ["room"],
    "attraction_id": ["garden"],
    "ticket_id": ["adult"],
    "flight_id": ["flight1"],
    "train_id": ["train1"],
    "seat_id": ["second-12", "second-13"],
    "restaurant_id": ["hb-pizza"],
    "date": DAYS,
    "new_date": DAYS,
    "time": ["2026-03-12 19:00:00"],
    "note": ["No chilli"],
} | dict.fromkeys(["quantity", "customer_count", "party_size"], (1, 2))
MADE = "order_id", "book_id", "reservation_id", "booking_id"
ODD = [None, "", "U2", "eaten", "stay", "2026-02-30", "9999-12-31 23:59:59", 0, -1, 10**9, [], [0]]


class Move(NamedTuple):
    call: pb.ToolCall
    result: CallResult
    before: dict
    after: dict


def world_of(domain):
    if domain == "dining":
        state = {"current_time": samples.NOW, "user_id": "U1"}
        return load(authored.task(initial_state=state)).world
    source = samples.task()
    state = source["environment"]
    state["enforce_stock"] = True
    state["shops"]["spa"]["products"][0]["quantity"] = 3
    state["flights"]["flight1"]["products"] = state["trains"]["train1"]["products"]
    world = load(source).world
    world.domains[:] = [domain]
    return world


def session_in(domain):
    return Session(REGISTRY.toolset(world := world_of(domain)), world, "seed")


def some_call(generator, tool, made):
    """Mostly sensible, and about what was made lately, so that the later stages are reached."""
    arguments = {}
    for name in json.loads(tool.parameters_json)["properties"]:
        usual = ["19:00"] if (tool.name, name) == ("create_booking", "time") else USUAL.get(name)
        fitting = [key for fact in tool.needs for key in made[fact]][-2:] if name in MADE else []
        if values := ODD if generator.random() < 0.05 else usual or fitting:
            arguments[name] = generator.choice(values)
    return pb.ToolCall(tool=tool.name, arguments_json=json.dumps(arguments))


@cache
def walks(domain):
    """For each seed, the moves of an agent that calls tools at random, and mostly writes."""
    found = []
    for generator in map(random.Random, SEEDS):
        session = session_in(domain)
        tools, state = session.setting().tools, json.loads(session.snapshot())
        writes = [tool for tool in tools if tool.kind == pb.TOOL_KIND_WRITE]
        plan, made, moves = [*tools, *writes * CALLS_PER_TOOL], defaultdict(list), []
        for tool in generator.sample(plan, len(plan)):
            result = session.call(call := some_call(generator, tool, made))
            for fact in tool.gives:
                made[fact] += [change.id for change in result.changes if not change.before_json]
            moves.append(Move(call, result, state, state := json.loads(session.snapshot())))
        found.append(moves)
    return found


def moves_in(domain):
    return [move for moves in walks(domain) for move in moves]


def products(state):
    return {
        (provider, product["product_id"]): product
        for collection in PROVIDERS
        for provider, record in state.get(collection, {}).items()
        for product in record["products"]
    }


@every_domain
def test_every_write_both_succeeds_and_is_refused_in_these_walks(domain):
    seen = {(move.call.tool, move.result.outcome) for move in moves_in(domain)}
    for tool in REGISTRY.toolset(world_of(domain)).descriptions:
        if tool.kind == pb.TOOL_KIND_WRITE:
            assert {(tool.name, pb.OUTCOME_OK), (tool.name, pb.OUTCOME_REFUSED)} <= seen


@every_domain
def test_no_arguments_crash_a_tool_and_so_void_the_agents_trial(domain):
    assert [move.result.crash for move in moves_in(domain) if move.result.crash] == []


def test_a_change_in_behaviour_comes_with_a_new_version():
    """Put a new digest here. Unless a new tool is its only cause, raise the domain's version."""

    def digest(domain):
        return fingerprint(*(m.result.text + json.dumps(m.after) for m in moves_in(domain.name)))

    assert {domain.name: (VERSIONS[domain], digest(domain)) for domain in BUILT_IN} == {
        "dining": (1, "d5df351a6f9c5fb2"),
        "delivery": (1, "b9156e5d56566042"),
        "instore": (1, "a00409fc3dc849f3"),
        "ota": (1, "34851ed1cf82012c"),
    }


@every_domain
def test_the_state_changes_only_by_what_a_success_reports(domain):
    for call, result, before, after in moves_in(domain):
        assert result.outcome == pb.OUTCOME_OK or not result.changes, call
        expected = dict(before)
        for change in result.changes:
            records = expected[change.collection]
            assert records.get(change.id) == json.loads(change.before_json or "null")
            expected[change.collection] = records | {change.id: json.loads(change.after_json)}
        assert after == expected, call


@pytest.mark.parametrize("with_refusals", [True, False])
@every_domain
def test_a_replay_is_identical_and_refusals_leave_no_trace_in_it(domain, with_refusals):
    for moves in walks(domain):
        session = session_in(domain)
        for move in moves:
            if with_refusals or move.result.outcome == pb.OUTCOME_OK:
                assert session.call(move.call) == move.result
        assert session.snapshot() == json.dumps(
            moves[-1].after, ensure_ascii=False, separators=(",", ":")
        )


@every_domain
def test_what_is_left_and_what_is_held_add_up(domain):
    def stock(state):
        left = {
            key: p["quantity"] for key, p in products(state).items() if p["quantity"] is not None
        }
        assert min(left.values()) >= 0
        for order in state["orders"].values():
            for line in order["products"] if order["status"] != "cancelled" else ():
                if (key := (order["store_id"], line["product_id"])) in left:
                    left[key] += line["quantity"]
        return left

    for call, _, before, after in moves_in(domain):
        if domain != "dining":
            assert stock(after) == stock(before), call
            continue
        seated = Counter()
        for booking in after["bookings"].values():
            if booking["status"] == "confirmed":
                seated[booking["date"], booking["time"]] += booking["party_size"]
        assert max(seated.values(), default=0) <= after["restaurants"]["hb-pizza"]["seats"]


@every_domain
def test_totals_are_the_catalogues_prices(domain):
    for moves in walks(domain):
        first, last = moves[0].before, moves[-1].after
        for booking in last.get("bookings", {}).values():
            price = first["restaurants"][booking["restaurant_id"]]["price_per_person"]
            assert booking["total_price"] == price * booking["party_size"]
        for booking in last.get("books", {}).values():
            assert booking["book_price"] == first["shops"][booking["shop_id"]]["book_price"]
        for key in last.get("orders", {}).keys() - first.get("orders", {}).keys():
            order = last["orders"][key]
            assert order["total_price"] == pytest.approx(
                sum(
                    products(first)[order["store_id"], line["product_id"]]["price"]
                    * line["quantity"]
                    for line in order["products"]
                )
            )


@pytest.mark.parametrize("domain", ["delivery", "instore", "ota"])
def test_an_order_holds_what_the_agent_was_told_was_paid_less_what_was_refunded(domain):
    for moves in walks(domain):
        seeded = moves[0].before["orders"]
        paid = Counter({key: order["amount_paid"] for key, order in seeded.items()})
        owed = {}
        for call, result, _, after in moves:
            told = json.loads(result.text) if result.changes else {}
            key = told.get("order_id")
            if key and call.tool.startswith("create"):
                owed[key] = told["total_price"]
            elif key and call.tool.startswith("pay"):
                paid[key] += owed.pop(key)
            elif key and "cancel" in call.tool:
                paid[key] -= told.get("refund", paid[key])
                assert paid[key] == pytest.approx(0)
            elif told.get("fare_difference", 0) > 0:
                owed[key] = told["fare_difference"]
            elif "fare_difference" in told:
                paid[key] += told["fare_difference"]
            for key, order in after["orders"].items():
                assert order["amount_paid"] == pytest.approx(paid[key]), call
