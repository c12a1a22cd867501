"""Conformance with calls recorded on VitaBench itself, checked against the text an agent sees."""

import json
import re
from functools import cache

import pytest

from orchestrator.clients import WorldClient
from tests.support import samples
from tests.support.harness import load, open_world
from tests.support.shared import TASKS, VITABENCH, needs_shared
from vitascope._core import enums
from vitascope._tasks import load_tasks
from vitascope.v1 import trajectory_pb2 as pb

pytestmark = [pytest.mark.anyio, needs_shared]
KEPT = {"stock_ignored", "reservation_flag_ignored", "loose_city_match", "loose_geocoding"}
ID_FIELDS = ("order_id", "book_id", "reservation_id", "product_id", "store_id", "shop_id")
ID_FIELDS += ("hotel_id", "attraction_id", "flight_id", "train_id")
VALUE_FIELDS = ("distance_metres", "minutes", "date", "refund", "fare_difference", "status")


def episodes(*, defects):
    recorded = map(json.loads, (VITABENCH / "calls.jsonl").read_bytes().splitlines())
    return [episode for episode in recorded if episode.get("upstream_defect", False) == defects]


@cache
def tasks_of(file):
    return {task.key.id: task for task in load_tasks([TASKS / file])}


def matches(expected, found):
    if isinstance(expected, dict):
        return all(matches(value, found.get(key)) for key, value in expected.items())
    if isinstance(expected, list):
        return len(expected) == len(found or ()) and all(map(matches, expected, found or ()))
    if isinstance(expected, int | float) and isinstance(found, int | float):
        return abs(expected - found) < 1e-5
    return expected == found


def id_of(row):
    return next((row[field] for field in ID_FIELDS if field in row), None)


def as_order(row):
    kind = "book" if "book_id" in row else row.get("order_type", "reservation")
    return row | {
        "id": id_of(row),
        "type": kind,
        "store_id": row.get("store_id") or row.get("shop_id"),
        "time": row.get(f"{kind}_time"),
        "address": (row.get("location") or {}).get("address"),
    }


def value_of(tool, text, row):
    if tool == "get_date_holiday_info":
        return "is not" not in text
    if "matched_address" in row:
        return [row["longitude"], row["latitude"]]
    return next((row[field] for field in VALUE_FIELDS if field in row), None)


def facts_of(tool, text, records):
    rows = [json.loads(line) for line in text.split("\n") if line.startswith("{")]
    row = rows[0] if rows else {}
    order = as_order(row)
    # The address is the one fact that is recorded and never shown.
    order["address"] = next((r["address"] for r in records if r["id"] == order["id"]), None)
    products = row.get("products", rows)
    return {
        "ids": list(map(id_of, rows)),
        # VitaBench reads a missing stock as 0, and here it is unlimited and not shown.
        "products": [{"product_id": p.get("ticket_id"), "quantity": 0} | p for p in products],
        "value": value_of(tool, text, row),
        "days": rows,
        "keys": list(row),
        "order": order,
    }


async def records_of(world):
    state = await world.state()
    now = state["current_time"].replace("T", " ")
    found = [
        record for kind in ("orders", "books", "reservations") for record in state[kind].values()
    ]
    return [as_order(record) | {"changed": record["update_time"] >= now} for record in found]


class Replay:
    def __init__(self, world):
        self.world = world
        self.created = {"order": [], "book": [], "reservation": []}

    def resolve(self, recorded):
        def real_id(name):
            made = self.created[name[1]]
            return made[int(name[2]) - 1] if int(name[2]) <= len(made) else name[0]

        return json.loads(re.sub(r"\$(order|book|reservation)(\d+)", real_id, json.dumps(recorded)))

    async def agrees(self, call):
        result = await self.world.call(call["tool"], self.resolve(call["arguments"]))
        for change in result.changes:
            if not change.before_json:
                self.created[change.collection.removesuffix("s")].append(change.id)
        self.text = result.text
        if not call["ok"]:
            is_error = call["facts"].get("counts_as_error")
            return result.outcome == (pb.OUTCOME_ERROR if is_error else pb.OUTCOME_REFUSED)
        facts = facts_of(call["tool"], result.text, await records_of(self.world))
        return result.outcome == pb.OUTCOME_OK and matches(self.resolve(call["facts"]), facts)


@pytest.mark.slow
async def test_every_sound_episode_replays(harness):
    sound, wrong = episodes(defects=False), []
    for episode in sound:
        task = tasks_of(episode["task_file"])[episode["task_id"]]
        assert enums.label(pb.Language, task.key.language) == episode["language"]
        with open_world(harness.channel, task) as world:
            replay = Replay(world)
            wrong += [
                (task.key.id, c, replay.text)
                for c in episode["calls"]
                if not await replay.agrees(c)
            ]
            if not matches(replay.resolve(episode["final_orders"]), await records_of(world)):
                wrong.append((task.key.id, "final orders"))
    assert len(sound) == 101
    assert not wrong, f"{len(wrong)} differ, first {wrong[0]}"


async def test_defects_that_scores_depend_on_are_kept(harness):
    seen = set()
    for episode in episodes(defects=True):
        for call in episode["calls"]:
            if call.get("upstream_defect") in KEPT:
                with open_world(
                    harness.channel, tasks_of(episode["task_file"])[episode["task_id"]]
                ) as world:
                    alone = json.loads(re.sub(r"(\$[a-z]+)\d+", r"\g<1>1", json.dumps(call)))
                    if "ids" in alone["facts"]:  # Recorded with another defect: trains repeat.
                        alone["facts"]["ids"] = list(dict.fromkeys(alone["facts"]["ids"]))
                    assert await Replay(world).agrees(alone), call
                seen.add(call["upstream_defect"])
    assert seen == KEPT


@pytest.mark.parametrize(
    "domains", [["delivery"], ["instore"], ["ota"], ["delivery", "instore", "ota"]]
)
async def test_schemas_are_vitabenchs(harness, domains):
    task = load(samples.task())
    task.world.domains[:] = domains
    name = domains[0] if len(domains) == 1 else "cross_domain"
    reference = json.loads((VITABENCH / "tools.json").read_text())
    offered = {}
    for tool in (await WorldClient(harness.channel).describe(task)).tools:
        schema = json.loads(tool.parameters_json)
        for argument in schema["properties"].values():
            del argument["description"]
        offered[tool.name] = enums.label(pb.ToolKind, tool.kind), schema
    assert offered == {
        n: (t["kind"], t["parameters"]) for n, t in reference.items() if name in t["domains"]
    }


@pytest.mark.slow
async def test_no_published_task_loads_an_answer_label(harness):
    label = re.compile(r'"(distraction|target)(_reason)?"')
    tasks = [task for file in sorted(TASKS.rglob("*.json")) for task in tasks_of(file).values()]
    assert len(tasks) == 320
    assert any(label.search(task.world.state_json) for task in tasks)
    for task in tasks:
        assert not label.search((await WorldClient(harness.channel).describe(task)).state_json)
