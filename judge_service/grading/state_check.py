"""Whether the last state holds the orders that a VitaBench task requires.

Both sides are reduced to the same effects: what was newly bought or booked, and which of the
task's own records were cancelled or changed. Ids, totals, times and the split into orders are
left out, and status only says whether a record is cancelled, because the required orders in the
published files are reliable in nothing more.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from judge_service.grading.checks.evidence import Evidence
from vitascope._state import State
from vitascope._text import shorten
from vitascope.v1.judge_pb2 import RequiredLine, RequiredRecord, RequiredState
from vitascope.v1.trajectory_pb2 import StateCheck

_LONGEST_NAME = 48
# Each collection of providers, with its fields for id and name.
_PROVIDERS = {
    "stores": ("store_id", "name"),
    "shops": ("shop_id", "shop_name"),
    "hotels": ("hotel_id", "hotel_name"),
    "attractions": ("attraction_id", "attraction_name"),
    "flights": ("flight_id", "flight_number"),
    "trains": ("train_id", "train_number"),
}
_VISITS = {"books": ("booking", "book_id"), "reservations": ("reservation", "reservation_id")}
# The records whose contents a tool can change.
_CHANGEABLE = ("flight", "train", "reservation")


class _Effect(NamedTuple):
    kind: str
    provider: str
    product: str = ""
    party_size: int = 0
    seeded_id: str = ""
    cancelled: bool = False


def check_state(required: RequiredState, evidence: Evidence) -> StateCheck:
    first = _FirstState(evidence.first_state)
    wanted = first.effects(required.records)
    found = first.effects(record for _, record in _records(evidence.last_state))
    return StateCheck(
        matches=wanted == found,
        missing=[first.describe(effect, count) for effect, count in (wanted - found).items()],
        unexpected=[first.describe(effect, count) for effect, count in (found - wanted).items()],
    )


def _records(state: State) -> Iterator[tuple[str, RequiredRecord]]:
    """A state's orders, bookings and reservations by key, in the form of required ones."""
    for key, order in state.get("orders", {}).items():
        lines = [
            RequiredLine(product_id=line["product_id"], quantity=max(line["quantity"], 0))
            for line in order.get("products", ())
        ]
        yield (
            key,
            RequiredRecord(
                kind=order.get("order_type", ""),
                id=order["order_id"],
                provider_id=order.get("store_id", ""),
                cancelled=order["status"] == "cancelled",
                lines=lines,
            ),
        )
    for collection, (kind, id_field) in _VISITS.items():
        for key, visit in state.get(collection, {}).items():
            yield (
                key,
                RequiredRecord(
                    kind=kind,
                    id=visit[id_field],
                    provider_id=visit.get("shop_id", ""),
                    cancelled=visit["status"] == "cancelled",
                    party_size=max(visit.get("customer_count", 1), 0),
                ),
            )


class _FirstState:
    def __init__(self, state: State) -> None:
        # A record may be named by its key or by its own id, and the two can differ.
        self._seeded = {
            (record.kind, name): record
            for key, record in _records(state)
            for name in (key, record.id)
        }
        self._provider_ids: dict[str, str] = {}
        self._names: dict[tuple[str, str], str] = {}
        for collection, (id_field, name_field) in _PROVIDERS.items():
            for key, provider in state.get(collection, {}).items():
                own_id = self._provider_ids[key] = provider[id_field]
                self._names[own_id, ""] = provider[name_field]
                for product in provider["products"]:
                    self._names[own_id, product["product_id"]] = _product_name(product)

    def effects(self, records: Iterable[RequiredRecord]) -> Counter[_Effect]:
        effects: Counter[_Effect] = Counter()
        for record in records:
            provider = self._provider(record)
            seeded = self._seeded.get((record.kind, record.id))
            if seeded is None or self._provider(seeded) != provider:
                if not record.cancelled:
                    effects += _contents(record, provider)
            elif record.cancelled and not seeded.cancelled:
                effects[_Effect(record.kind, provider, seeded_id=seeded.id, cancelled=True)] = 1
            elif record.kind in _CHANGEABLE and not record.cancelled:
                contents = _contents(record, provider, seeded.id)
                if contents != _contents(seeded, provider, seeded.id):
                    effects += contents
        return effects

    def describe(self, effect: _Effect, count: int) -> str:
        place = f"at {self._named(effect.provider)}"
        record = (
            effect.kind if effect.kind in ("booking", "reservation") else f"{effect.kind} order"
        )
        if effect.cancelled:
            return f"{record} {effect.seeded_id} {place} cancelled"
        if effect.product:
            contents = f"{count} x {self._named(effect.provider, effect.product)}"
        else:
            contents = f"a party of {effect.party_size}" + (f", {count} times" if count > 1 else "")
        if effect.seeded_id:
            return f"{record} {effect.seeded_id} {place} changed to {contents}"
        return f"{record} {place}: {contents}"

    def _provider(self, record: RequiredRecord) -> str:
        return self._provider_ids.get(record.provider_id, record.provider_id)

    def _named(self, provider: str, product: str = "") -> str:
        name = self._names.get((provider, product), "not in the catalogue")
        return f"{shorten(name, _LONGEST_NAME)} [{product or provider}]"


def _contents(record: RequiredRecord, provider: str, seeded_id: str = "") -> Counter[_Effect]:
    effect = _Effect(record.kind, provider, seeded_id=seeded_id)
    if record.kind in ("booking", "reservation"):
        return Counter([effect._replace(party_size=record.party_size)])
    contents: Counter[_Effect] = Counter()
    for line in record.lines:
        contents[effect._replace(product=line.product_id)] += line.quantity
    return contents


def _product_name(product: dict[str, Any]) -> str:
    fields = ("name", "room_type", "ticket_type", "seat_type", "date")
    return ", ".join(product[field] for field in fields if product.get(field))
