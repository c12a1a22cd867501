"""Where this world differs from VitaBench's on purpose."""

import pytest

from tests.support import samples
from tests.support.harness import load, open_world
from tests.support.samples import delivery
from vitascope.v1 import trajectory_pb2 as pb

pytestmark = pytest.mark.anyio
VISIT = {"user_id": "U1", "shop_id": "spa", "time": "2026-03-11 18:00:00"}
SEATS = {
    "train_id": "train1",
    "seat_id": "second-12",
    "user_id": "U1",
    "date": "2026-03-12",
    "quantity": 2,
}


async def seats_left(world):
    train = await world.ok("get_ota_train_info", train_id="train1")
    return {seat["product_id"]: seat["quantity"] for seat in train["products"]}


async def test_ids_follow_from_task_and_trial(harness):
    async def ids(task_id, trial):
        with open_world(harness.channel, load(samples.task(task_id)), trial) as world:
            return [(await world.ok(*delivery()))["order_id"] for _ in range(2)]

    first = await ids("a", 0)
    assert first == await ids("a", 0)
    assert len({*first, *await ids("a", 1), *await ids("b", 0)}) == 6


async def test_the_geocoder_knows_only_its_own_world(harness):
    other = samples.task()
    other["environment"]["location"].append({"address": "月亮湾", "longitude": 1, "latitude": 2})
    with open_world(harness.channel, load(other)) as world:
        assert (await world.ok("address_to_longitude_latitude", address="月亮湾"))["latitude"] == 2
    with open_world(harness.channel, load(samples.task())) as world:
        result = await world.call("address_to_longitude_latitude", address="月亮湾")
    assert result.outcome == pb.OUTCOME_ERROR


async def test_a_loose_geocoding_shows_what_it_matched(world):
    await world.ok(*delivery(address="9 Willow Lane"))
    found = await world.ok("address_to_longitude_latitude", address="9 Willow Lane")
    assert found["matched_address"] == samples.HOME


async def test_order_lines_are_copies(world):
    before = await world.ok("get_delivery_product_info", product_id="chicken")
    await world.ok(*delivery(count=7, attributes=["large"]))
    assert await world.ok("get_delivery_product_info", product_id="chicken") == before
    for quantity in (1, 3):
        await world.ok(
            "create_instore_product_order",
            user_id="U1",
            shop_id="spa",
            product_id="massage",
            quantity=quantity,
        )
    orders = await world.rows("get_instore_orders", user_id="U1")
    assert [order["products"][0]["quantity"] for order in orders] == [1, 3]


async def test_another_stores_product_is_refused(world):
    assert "does not sell" in await world.refused(*delivery("ramen"))


async def test_a_product_may_be_ordered_from_the_store_that_it_names(harness):
    source = samples.task()
    source["environment"]["stores"]["noodle-key"]["products"][0]["store_id"] = "rice"
    with open_world(harness.channel, load(source)) as world:
        for store in ("rice", "noodle"):
            assert (await world.ok(*delivery("ramen", store_id=store)))["store_id"] == store


async def test_an_empty_order_is_refused(world):
    await world.refused(*delivery(product_ids=[], product_cnts=[]))


async def test_cancelling_returns_travel_stock(world):
    order = await world.ok("create_train_order", SEATS)
    assert (await seats_left(world))["second-12"] == 2
    await world.ok("cancel_train_order", order_id=order["order_id"], user_id="U1")
    assert (await seats_left(world))["second-12"] == 4


@pytest.mark.parametrize(("pays_difference", "refund"), [(False, 400), (True, 480)])
async def test_a_refund_is_what_was_paid(world, pays_difference, refund):
    ticket = {"order_id": (await world.ok("create_train_order", SEATS))["order_id"]}
    await world.ok("pay_train_order", ticket)
    moved = await world.ok("modify_train_order", ticket, user_id="U1", new_date="2026-03-13")
    assert (moved["fare_difference"], moved["status"]) == (80, "unpaid")
    assert await seats_left(world) == {"second-12": 4, "first-12": 1, "second-13": 2}
    if pays_difference:
        await world.ok("pay_train_order", ticket)
    assert (await world.ok("cancel_train_order", ticket, user_id="U1"))["refund"] == refund


async def test_a_delivered_order_cannot_be_cancelled(world):
    assert "delivered" in await world.refused("cancel_delivery_order", order_id="eaten")


async def test_a_consumed_voucher_cannot_be_cancelled(harness):
    source = samples.task()
    source["environment"]["orders"]["used"] = samples.order("used", "instore", "spa", "consumed")
    with open_world(harness.channel, load(source)) as world:
        assert "consumed" in await world.refused("instore_cancel_order", order_id="used")


async def test_moving_a_reservation_keeps_the_party_size(world):
    made = await world.ok("instore_reservation", VISIT, customer_count=4)
    moved = await world.ok(
        "instore_modify_reservation",
        reservation_id=made["reservation_id"],
        time="2026-03-12 18:00:00",
    )
    assert (moved["customer_count"], moved["reservation_time"]) == (4, "2026-03-12 18:00:00")


async def test_a_table_cannot_be_booked_in_the_past(world):
    assert "past" in await world.refused("instore_book", VISIT, time="2026-03-09 18:00:00")


async def test_a_train_is_listed_once(world):
    trains = await world.rows(
        "train_ticket_search", departure="Hangzhou", destination="Xiamen", date="2026-03-12"
    )
    assert [train["train_id"] for train in trains] == ["train1"]


@pytest.mark.parametrize(("date", "found"), [("2026-03-12", ["stay"]), ("2026-03-13", [])])
async def test_the_date_filter_sees_the_tasks_own_orders(world, date, found):
    orders = await world.rows("search_hotel_order", user_id="U1", date=date)
    assert [order["order_id"] for order in orders] == found


async def test_hotel_keywords_are_optional(world):
    assert (await world.ok("hotel_search_recommend", city_name="Xiamen"))["hotel_id"] == "inn"


async def test_a_null_status_matches_any(world):
    assert await world.rows("search_delivery_orders", user_id="U1") == []
    assert (await world.ok("search_delivery_orders", user_id="U1", status=None))[
        "order_id"
    ] == "eaten"


async def test_a_store_answers_to_its_key_and_its_id(world):
    found = await world.rows("delivery_store_search_recommend", keywords=["Noodle Bar"])
    assert found[0]["store_id"] == "noodle"
    for name in ("noodle", "noodle-key"):
        assert (await world.ok(*delivery("ramen", store_id=name)))["store_id"] == "noodle"


@pytest.mark.parametrize(
    ("year", "name", "date"),
    [
        ("2025", "Lantern Festival", "2025-02-12"),
        ("2025", "Father's Day", "2025-06-15"),
        ("2025", "Mother’s Day", "2025-05-11"),
        ("2025", "Spring Festival", "2025-01-29"),
        ("2025", "春节", "2025-01-29"),
        ("2025", "除夕", "2025-01-28"),
        ("2025", "Laba Festival", "2025-01-07"),
        ("2025", "立秋", "2025-08-07"),
        ("2025", "龙头节", "2025-03-01"),
        ("2023", "Qingming", "2023-04-05"),
        ("2024", "National Day", "2024-10-01"),
        ("2026", "国庆假期", "2026-10-01"),
        ("2026", "mid-autumn", "2026-09-25"),
        ("2027", "端午节", "2027-06-09"),
    ],
)
async def test_holidays_have_their_true_dates(world, year, name, date):
    assert (await world.ok("get_holiday_date", year=year, holiday_name=name))["date"] == date


@pytest.mark.parametrize("name", ["Brother's Day", "Festival", "节", "Autumn"])
async def test_an_unknown_holiday_never_gets_anothers_date(world, name):
    assert "Known ones" in await world.refused("get_holiday_date", year="2025", holiday_name=name)


async def test_attraction_tickets_are_labelled_as_tickets(world):
    (ticket,) = (await world.ok("get_ota_attraction_info", attraction_id="garden"))["products"]
    assert ticket["ticket_id"] == "adult"
    assert "attraction_id" not in ticket


@pytest.mark.parametrize(
    ("goal", "name"), [("Order lunch.", "National Day"), ("帮我点午饭。", "国庆节")]
)
async def test_holiday_names_follow_the_tasks_language(harness, monkeypatch, goal, name):
    monkeypatch.setenv("LANGUAGE", "th")
    with open_world(harness.channel, load(samples.task(instructions=goal))) as world:
        assert name in (await world.call("get_date_holiday_info", date="2025-10-01")).text
