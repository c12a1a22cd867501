"""Derives the calls that make a VitaBench task's required orders, since it has no solution."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from vitascope._core.dates import year_first
from vitascope._core.state import State
from vitascope.v1.orchestrator_pb2 import Task

Call = tuple[str, dict[str, Any]]
_Entry = dict[str, Any]
_PRODUCT_ARGUMENTS = {
    "hotel": "room_id",
    "attraction": "ticket_id",
    "flight": "seat_id",
    "train": "seat_id",
}
_COLLECTIONS = {"book_id": "books", "reservation_id": "reservations", "order_id": "orders"}


def required_entries(task: Task) -> list[_Entry]:
    criteria = json.loads(task.source_json).get("evaluation_criteria") or {}
    states = criteria.get("expected_states") or [{}]
    return states[0].get("required_orders") or []


def flaws_of(entry: _Entry, state: State) -> Iterator[str]:
    """List what no call could make of an entry as it is written."""
    if any("products" in line for line in entry.get("products") or ()):
        yield f"{_name(entry)} has a whole order among its lines"
    if (seeded := _seeded(entry, state)) and _provider(seeded) != _provider(entry):
        yield f"{_name(entry)} has the id of an existing order at another provider"
    for field in ("dispatch_time", "delivery_time"):
        try:
            if written := year_first(str(entry.get(field) or "")):
                datetime.fromisoformat(written)
        except ValueError:
            yield f"{_name(entry)} has a {field} that is not YYYY-MM-DD HH:MM:SS"


def calls_that_make(entry: _Entry, state: State) -> list[Call]:
    user = {"user_id": state["user_id"]}
    if (seeded := _seeded(entry, state)) and _provider(seeded) == _provider(entry):
        return [_cancellation(entry, user)] if entry.get("status") == "cancelled" else []
    if "book_id" in entry or "reservation_id" in entry:
        visit = user | {
            "shop_id": _provider(entry),
            "customer_count": entry.get("customer_count", 1),
        }
        time = entry.get("book_time") or entry.get("reservation_time")
        return [
            (
                "instore_book" if "book_id" in entry else "instore_reservation",
                visit | {"time": time},
            )
        ]
    lines = [line for line in entry.get("products") or () if "products" not in line]
    return [_purchase(entry, line, state) for line in lines]


def _purchase(entry: _Entry, line: _Entry, state: State) -> Call:
    kind, product, quantity = (
        entry.get("order_type", ""),
        line["product_id"],
        line.get("quantity", 1),
    )
    arguments = {"user_id": state["user_id"]}
    if kind == "delivery":
        place: _Entry = entry.get("location") or next(iter(state["location"]), {})
        arguments |= {
            "store_id": _provider(entry),
            "product_ids": [product],
            "product_cnts": [quantity],
        }
        now = state["current_time"][:19].replace("T", " ")
        return "create_delivery_order", arguments | {
            "address": place.get("address"),
            "dispatch_time": now,
        }
    if kind == "instore":
        arguments |= {"shop_id": _provider(entry), "product_id": product, "quantity": quantity}
        return "create_instore_product_order", arguments
    arguments |= {
        f"{kind}_id": _provider(entry),
        _PRODUCT_ARGUMENTS.get(kind, "product_id"): product,
    }
    if kind != "hotel":
        provider = state.get(f"{kind}s", {}).get(_provider(entry), {})
        dates = [p["date"] for p in provider.get("products", ()) if p["product_id"] == product]
        arguments |= {"date": line.get("date") or next(iter(dates), ""), "quantity": quantity}
    return f"create_{kind}_order", arguments


def _cancellation(entry: _Entry, user: dict[str, Any]) -> Call:
    field, kind = _id_field(entry), entry.get("order_type")
    target = {field: entry[field]}
    if field != "order_id" or kind == "instore":
        return f"instore_cancel_{field.removesuffix('_id')}", target
    return f"cancel_{kind}_order", target if kind == "delivery" else target | user


def _id_field(entry: _Entry) -> str:
    return next((field for field in _COLLECTIONS if field in entry), "order_id")


def _name(entry: _Entry) -> str:
    return f"the required order {entry.get(_id_field(entry))}"


def _provider(entry: _Entry) -> Any:
    return entry.get("store_id") or entry.get("shop_id")


def _seeded(entry: _Entry, state: State) -> _Entry | None:
    field = _id_field(entry)
    records = state[_COLLECTIONS[field]]
    return next((r for key, r in records.items() if entry.get(field) in (key, r[field])), None)
