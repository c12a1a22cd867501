import json
import re
from collections import Counter

import grpc
import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator.clients import WorldClient
from tests.support import samples
from tests.support.harness import load, open_world
from tests.support.samples import delivery
from vitascope._core.errors import InputError
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.world_pb2 import SessionRequest
from vitascope.v1.world_pb2_grpc import WorldServiceStub

pytestmark = pytest.mark.anyio


async def describe(harness, domains=None, **fields):
    task = load(samples.task(**fields))
    task.world.domains[:] = domains or task.world.domains
    return await WorldClient(harness.channel).describe(task)


@pytest.mark.parametrize(
    ("domains", "count"),
    [
        ("delivery", 20),
        ("instore", 24),
        ("ota", 38),
        ("ota delivery", 50),
        ("delivery instore ota", 66),
    ],
)
async def test_domains_combine(harness, domains, count):
    assert len((await describe(harness, domains.split())).tools) == count


@pytest.mark.parametrize(("goal", "chinese"), [("Order lunch.", False), ("帮我点午饭。", True)])
async def test_every_tool_is_described_in_the_tasks_language(harness, goal, chinese):
    tools = (await describe(harness, instructions=goal)).tools
    assert len({tool.description for tool in tools}) == 66
    for tool in tools:
        arguments = json.loads(tool.parameters_json)["properties"].values()
        lines = tool.description.split("\n")
        assert len(lines) == 3
        for text in [*lines, *(argument["description"] for argument in arguments)]:
            assert bool(re.search("[\u4e00-\u9fff]", text)) == chinese, (tool.name, text)


@pytest.mark.parametrize("domain", ["delivery", "instore", "ota"])
async def test_whatever_a_tool_needs_another_gives(harness, domain):
    tools = (await describe(harness, [domain])).tools
    assert {fact for t in tools for fact in t.needs} <= {fact for t in tools for fact in t.gives}


async def test_answer_labels_are_never_loaded(harness):
    assert not re.search("target|distraction|too hot", (await describe(harness)).state_json)


async def test_a_write_reports_every_record_that_it_changed(world):
    result = await world.call("create_hotel_order", hotel_id="inn", room_id="room", user_id="U1")
    order, hotel = result.changes
    assert (order.collection, order.before_json) == ("orders", "")
    assert json.loads(order.after_json)["total_price"] == 300
    stock = [
        json.loads(side)["products"][0]["quantity"]
        for side in (hotel.before_json, hotel.after_json)
    ]
    assert (hotel.collection, hotel.id, stock) == ("hotels", "inn", [2, 1])


async def test_a_refusal_undoes_what_the_tool_had_begun(world):
    made = await world.ok("instore_reservation", user_id="U1", shop_id="spa", time=samples.NOW)
    await world.refused(
        "instore_modify_reservation",
        reservation_id=made["reservation_id"],
        time="soon",
        customer_count=9,
    )
    assert (await world.ok("get_instore_reservations", user_id="U1")) == made


async def test_totals_have_no_rounding_noise(world):
    assert (await world.ok(*delivery(count=3)))["total_price"] == 59.7


@pytest.mark.parametrize(
    ("tool", "arguments", "outcome", "says"),
    [
        ("wether", {}, pb.OUTCOME_ERROR, "did you mean 'weather'"),
        ("get_delivery_store_info", '{"store_id": "rice"', pb.OUTCOME_ERROR, "Invalid JSON"),
        ("get_delivery_store_info", '["rice"]', pb.OUTCOME_ERROR, "object"),
        ("get_delivery_store_info", '{"store_id": "\\ud800"}', pb.OUTCOME_ERROR, "Invalid JSON"),
        ("get_delivery_store_info", {}, pb.OUTCOME_ERROR, "store_id: Field required"),
        ("get_user_all_orders", {"user_id": "U1"}, pb.OUTCOME_ERROR, "user_id"),
        ("get_user_all_orders", "", pb.OUTCOME_OK, "eaten"),
        ("delivery_distance_to_time", '{"distance": NaN}', pb.OUTCOME_REFUSED, "finite"),
        (*delivery(count="2"), pb.OUTCOME_REFUSED, "product_cnts[0]"),
        (*delivery(count=10**400), pb.OUTCOME_REFUSED, "count"),
        (*delivery(dispatch_time="9999-12-31 23:59:59"), pb.OUTCOME_REFUSED, "too far"),
    ],
)
async def test_bad_calls_are_answered_and_the_world_goes_on(world, tool, arguments, outcome, says):
    result = await world.call(tool, arguments)
    assert (result.outcome, says in result.text) == (outcome, True), result.text
    await world.ok(*delivery())


async def test_files_quirks_are_met_halfway(harness):
    source = samples.task()
    source["environment"] |= {"books": None, "weather": None}
    quirky = {
        "order_time": "2026-03-01 10:00:00",
        "update_time": "",
        "location": None,
        "shipping_time": None,
    }
    line = {"product_id": "gone", "price": "12.5", "quantity": 1, "attribute": ["hot", "large"]}
    source["environment"]["orders"] = {
        "key": samples.order("own", "delivery", "gone", None, products=[line], **quirky)
    }
    with open_world(harness.channel, load(source)) as world:
        order = await world.ok("get_delivery_order_detail", order_id="own")
    assert (order["status"], order["update_time"]) == ("unpaid", "2026-03-01 10:00:00")
    assert order["products"] == [
        {"product_id": "gone", "attributes": "hot, large", "price": 12.5, "quantity": 1}
    ]


async def test_a_bad_world_is_refused_with_its_place(harness):
    environment = samples.task()["environment"]
    del environment["stores"]["rice"]["products"][1]["price"]
    with pytest.raises(
        InputError, match=r"tasks.json: task lunch: .*stores.rice.products\[1\].price"
    ):
        await describe(harness, environment=environment)


async def test_a_call_before_the_world_is_open_ends_the_stream(harness):
    stream = WorldServiceStub(harness.channel).Session(
        [SessionRequest(call=pb.ToolCall(tool="weather"))]
    )
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        await stream.read()
    assert caught.value.code() == grpc.StatusCode.FAILED_PRECONDITION


MOVES = st.lists(
    st.tuples(
        st.sampled_from(["create", "pay", "pay", "modify", "cancel"]),
        st.sampled_from(["second-12", "first-12", "second-13"]),
        st.integers(0, 3),
    ),
    max_size=12,
)


def train_call(move, seat, number, orders):
    date = f"2026-03-{seat[-2:]}"
    target = {"order_id": orders[number % len(orders)] if orders else "none"}
    return f"{move}_train_order", {
        "create": {
            "train_id": "train1",
            "seat_id": seat,
            "user_id": "U1",
            "date": date,
            "quantity": number,
        },
        "pay": target,
        "modify": target | {"user_id": "U1", "new_date": date},
        "cancel": target | {"user_id": "U1"},
    }[move]


@given(moves=MOVES)
async def test_changes_explain_the_state_and_seats_add_up(harness, moves):
    with open_world(harness.channel, load(samples.task())) as world:
        state, orders = await world.state(), []
        for move in moves:
            result = await world.call(*train_call(*move, orders))
            assert result.outcome != pb.OUTCOME_ERROR
            for change in result.changes:
                assert state[change.collection].get(change.id) == json.loads(
                    change.before_json or "null"
                )
                state[change.collection][change.id] = json.loads(change.after_json)
                orders += [] if change.before_json else [change.id]
            assert state == await world.state()
    seats = Counter({p["product_id"]: p["quantity"] for p in state["trains"]["train1"]["products"]})
    assert min(seats.values()) >= 0
    for order in map(state["orders"].get, orders):
        if order["status"] != "cancelled":
            seats.update({line["product_id"]: line["quantity"] for line in order["products"]})
    assert seats == {"second-12": 4, "first-12": 1, "second-13": 4}
