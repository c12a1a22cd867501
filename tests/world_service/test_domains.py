import json
import re

import pytest

from orchestrator.clients import WorldClient
from tests.support import authored
from tests.support.authored import book
from tests.support.harness import load, open_world, running
from tests.support.shared import ROOT
from vitascope._core.errors import InputError, ToolCrash, VitascopeError
from vitascope.v1 import trajectory_pb2 as pb

pytestmark = pytest.mark.anyio
TABLE = book()["create_booking"]
LIBRARY = re.search(r"```python\n(.*?)```", (ROOT / "docs/write-tasks.md").read_text(), re.DOTALL)[
    1
]
FICKLE = """
from itertools import count
from vitascope.domain import Domain, World
tickets = count()
fickle = Domain("fickle", World)
fickle.tool("read", "Draw a ticket.", name="draw")(lambda world: next(tickets))
"""
FARES = """
from pydantic import Field, computed_field
from vitascope.domain import Domain, World
class Route(World):
    origin: str = Field(alias="from")
    fare: int
    @computed_field
    def return_fare(self) -> int:
        return 2 * self.fare
fares = Domain("fares", Route)
fares.tool("read", "Quote.", name="quote")(lambda world: f"{world.origin} {world.return_fare}")
"""
STORE = {
    "store_id": "s1",
    "name": "Rice",
    "location": {"address": "1 Quay Street", "longitude": 1, "latitude": 1},
    "products": [{"product_id": "p1", "name": "Rice", "price": 5, "quantity": 3}],
}


def task(tools, events=(), **state):
    initial = {"current_time": "2026-08-12T15:00:00+08:00"} | state
    return load(
        {
            "task_id": "t",
            "user_request": "Hello",
            "available_tools": tools,
            "initial_state": initial,
            "events": list(events),
        }
    )


def moving(harness, *events):
    return open_world(harness.channel, load(authored.task(events=list(events))))


async def test_a_scripted_error_takes_the_place_of_the_call(harness):
    with moving(
        harness, {"tool": "create_booking", "call": 2, "times": 2, "error": "Busy"}
    ) as world:
        results = [await world.call("create_booking", TABLE) for _ in range(4)]
    assert [(r.scripted_error, len(r.changes)) for r in results] == [
        (False, 1),
        (True, 0),
        (True, 0),
        (False, 1),
    ]
    assert (results[1].outcome, results[1].text) == (pb.OUTCOME_ERROR, "Error: Busy")


async def test_a_time_out_comes_after_the_write_has_committed(harness):
    with moving(harness, {"tool": "create_booking", "timeout": True}) as world:
        await world.refused("create_booking", TABLE, time="03:00")
        result = await world.call("create_booking", TABLE)
        assert (result.outcome, result.text) == (pb.OUTCOME_ERROR, "Error: the request timed out")
        assert result.changes[0].id in [row["id"] for row in await world.rows("list_bookings")]


async def test_price_and_hours_change_between_two_steps(harness):
    changes = {
        "restaurants.rs-italian.price_per_person": 50,
        "restaurants.rs-italian.closes": "19:00",
    }
    with moving(harness, {"tool": "query_availability", "set": changes}) as world:
        asked = await world.call(
            "query_availability", {k: v for k, v in TABLE.items() if k != "time"}
        )
        assert ("19:00" in asked.text, json.loads(asked.text)["price_per_person"]) == (True, 38)
        assert [change.scripted for change in asked.changes] == [True]
        await world.refused("create_booking", TABLE)
        assert (await world.ok("create_booking", TABLE, time="18:30"))["total_price"] == 200


async def test_stock_counts_where_a_task_enforces_it(harness):
    tools = ["create_delivery_order", "cancel_delivery_order", "get_delivery_product_info"]
    order = {"user_id": "U001", "store_id": "s1", "product_ids": ["p1"], "product_cnts": [2]}
    order |= {"address": "1 Quay Street", "dispatch_time": "2026-08-12 15:00:00"}
    with open_world(harness.channel, task(tools, stores=[STORE], enforce_stock=True)) as world:
        made = await world.ok("create_delivery_order", order)
        assert "has 1 left" in await world.refused("create_delivery_order", order)
        await world.ok("cancel_delivery_order", order_id=made["order_id"])
        assert (await world.ok("get_delivery_product_info", product_id="p1"))["quantity"] == 3


async def test_scripted_errors_do_not_count_against_the_agent(harness):
    source = authored.task(events=[{"tool": "create_booking", "error": "Busy"}])
    trial = await harness.trial(
        source, agent={"kind": "example"}, user=authored.SCRIPTED, max_errors=1
    )
    assert trial.verdict == pb.VERDICT_PASSED


async def test_a_table_has_only_so_many_seats(harness):
    with moving(harness) as world:
        table = TABLE | {"restaurant_id": "hb-pizza", "party_size": 1}
        assert "Free times" in await world.refused("create_booking", table)
        await world.ok("cancel_booking", booking_id="B-mine")
        await world.ok("create_booking", table)
        await world.refused("create_booking", table, date="2026-08-12", time="14:30")


async def test_domains_follow_from_the_tools_and_share_a_world(harness):
    tools = ["create_booking", "weather", "pay_hotel_order"]
    setting = await WorldClient(harness.channel).describe(task(tools, stores=[STORE]))
    assert (setting.domains, {tool.name for tool in setting.tools}) == (
        ["dining", "ota"],
        set(tools),
    )
    state = json.loads(setting.state_json)
    assert (len(state["restaurants"]), list(state["stores"])) == (11, ["s1"])
    with open_world(harness.channel, task(tools)) as world:
        assert (await world.call("cancel_booking", booking_id="x")).text.startswith(
            "Error: unknown tool"
        )


async def test_a_domain_is_found_by_its_entry_point(stub, tmp_path, monkeypatch):
    (tmp_path / "lending.py").write_text(LIBRARY)
    (tmp_path / "lending-1.dist-info").mkdir()
    (tmp_path / "lending-1.dist-info" / "METADATA").write_text("Name: lending\nVersion: 1\n")
    (tmp_path / "lending-1.dist-info" / "entry_points.txt").write_text(
        "[vitascope.domains]\nlibrary = lending:library\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    async with running(tmp_path) as harness:
        assert (await WorldClient(harness.channel).describe(task(["borrow"]))).domains == [
            "library"
        ]


async def test_a_tool_that_writes_without_saying_so_is_stopped(stub, tmp_path):
    (tmp_path / "json.py").write_text(LIBRARY.replace('tool("write"', 'tool("read"'))
    async with running(tmp_path, domain_files=[tmp_path / "json.py"]) as harness:
        with open_world(
            harness.channel, task(["borrow"], books=[{"id": "b", "title": "T"}])
        ) as world:
            with pytest.raises(ToolCrash, match='must be a "write" tool'):
                await world.call("borrow", book_id="b")
            assert (await world.state())["loans"] == {}


async def test_an_event_changes_a_world_with_aliases_and_computed_fields(stub, tmp_path):
    (tmp_path / "fares.py").write_text(FARES)
    rising = task(["quote"], [{"tool": "quote", "set": {"fare": 7}}], fare=5, **{"from": "Leeds"})
    async with running(tmp_path, domain_files=[tmp_path / "fares.py"]) as harness:
        with open_world(harness.channel, rising) as world:
            assert [(await world.call("quote")).text for _ in range(2)] == ["Leeds 10", "Leeds 14"]


async def test_a_reopened_world_must_answer_as_it_did(stub, tmp_path):
    (tmp_path / "fickle.py").write_text(FICKLE)
    async with running(tmp_path, domain_files=[tmp_path / "fickle.py"]) as harness:
        with open_world(harness.channel, task(["draw"])) as world:
            assert (await world.call("draw")).text == "0"
            world.session.close()
            with pytest.raises(VitascopeError, match="reopened world answered draw differently"):
                await world.state()


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("class Loan(Record)", "class Loan(Recrod)", r"library.py:10: NameError"),
        (
            '@library.tool("read", gives=["book_id"])',
            "@library.tool",
            r"library.py:\d+: TypeError: write @domain",
        ),
        ("title: str) ->", "title) ->", "the argument title of the tool search_books needs a type"),
        (
            "class Book(Record):",
            "from pydantic import Field\nclass Book(Record):\n    cost: int = Field(exclude=True)",
            "the field Book.cost is excluded from the state",
        ),
        (LIBRARY, "x = 1", "defines no Domain"),
        (LIBRARY, "import sys\nsys.exit()", r"library.py:2: SystemExit: it called sys.exit"),
    ],
    ids=["name", "decorator", "type", "excluded", "empty", "exit"],
)
async def test_a_broken_domain_file_is_explained(stub, tmp_path, old, new, problem):
    (tmp_path / "library.py").write_text(LIBRARY.replace(old, new))
    with pytest.raises(InputError, match=problem):
        async with running(tmp_path, domain_files=[tmp_path / "library.py"]):
            pass
