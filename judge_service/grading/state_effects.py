"""Reducing orders, bookings and reservations to their effects on a task's first state."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from judge_service.grading.order_details import VISITS, Mismatch, moments_of
from vitascope._core.state import State
from vitascope._core.text import shorten, well_formed
from vitascope.v1.judge_pb2 import Place, RequiredLine, RequiredRecord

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
_VISITS = {
    "books": ("booking", "book_id", "book_time"),
    "reservations": ("reservation", "reservation_id", "reservation_time"),
}
# The records whose contents a tool can change.
CHANGEABLE = ("flight", "train", "reservation")


class _Effect(NamedTuple):
    kind: str
    provider: str
    product: str = ""
    party_size: int = 0
    seeded_id: str = ""
    cancelled: bool = False


class _Purchase(NamedTuple):
    """One line of a new order. A booking or a reservation is one unit of no product."""

    record: RequiredRecord
    line: RequiredLine


def records_in(state: State) -> Iterator[tuple[str, RequiredRecord]]:
    """Yield a state's orders, bookings and reservations by key, as `RequiredRecord`s."""
    for key, order in state.get("orders", {}).items():
        lines = [
            RequiredLine(
                product_id=line["product_id"],
                quantity=max(line["quantity"], 0),
                date=_text(line, "date"),
            )
            for line in order.get("products", ())
        ]
        times = _text(order, "dispatch_time"), _text(order, "delivery_time")
        record = RequiredRecord(
            kind=order.get("order_type", ""),
            id=order["order_id"],
            provider_id=order.get("store_id", ""),
            cancelled=order["status"] == "cancelled",
            lines=lines,
            status=order["status"],
            place=Place(address=_text(order.get("location"), "address")),
            times=filter(None, times),
            note=_text(order, "note"),
        )
        yield key, record
    for collection, (kind, id_field, time_field) in _VISITS.items():
        for key, visit in state.get(collection, {}).items():
            record = RequiredRecord(
                kind=kind,
                id=visit[id_field],
                provider_id=visit.get("shop_id", ""),
                cancelled=visit["status"] == "cancelled",
                party_size=max(visit.get("customer_count", 1), 0),
                status=visit["status"],
                times=[_text(visit, time_field)],
            )
            yield key, record


def _text(record: Any, field: str) -> str:
    """Return a field if it is a string. An imported record may hold anything."""
    value = record.get(field) if isinstance(record, dict) else None
    return well_formed(value).strip() if isinstance(value, str) else ""


class FirstState:
    def __init__(self, state: State) -> None:
        # A record may be named by its key or by its own id, and the two can differ.
        self._seeded = {
            (record.kind, name): record
            for key, record in records_in(state)
            for name in (key, record.id)
        }
        self._provider_ids: dict[str, str] = {}
        self._names: dict[tuple[str, str], str] = {}
        self._dates: dict[tuple[str, str], set[str]] = defaultdict(set)
        for collection, (id_field, name_field) in _PROVIDERS.items():
            for key, provider in state.get(collection, {}).items():
                own_id = self._provider_ids[key] = provider[id_field]
                self._names[own_id, ""] = provider[name_field]
                for product in provider["products"]:
                    self._names[own_id, product["product_id"]] = _product_name(product)
                    self._dates[own_id, product["product_id"]].add(_text(product, "date"))

    def seeded(self, record: RequiredRecord) -> RequiredRecord | None:
        """Find the record in the first state. Its provider must match, since tasks reuse ids."""
        seeded = self._seeded.get((record.kind, record.id))
        return seeded if seeded and self._provider(seeded) == self._provider(record) else None

    def as_meant(self, required: RequiredRecord) -> list[RequiredRecord]:
        """Rewrite a required order as what the tools can do to the task's own records."""
        seeded = self.seeded(required)
        if required.cancelled and not seeded:
            provider = self._provider(required)
            twins = (
                each
                for each in self._seeded.values()
                if not each.cancelled
                and each.lines
                and _contents(each, self._provider(each)) == _contents(required, provider)
            )
            return [_altered(required, id=next(twins, required).id)]
        if not seeded or required.cancelled or required.kind in CHANGEABLE:
            return [required]
        # No tool changes these, so what differs has to be ordered anew.
        if required.kind == "booking":
            is_kept = required.party_size == seeded.party_size
            is_kept &= moments_of(required) <= moments_of(seeded)
            new = [] if is_kept else [_altered(required, id="")]
        else:
            had = {line.product_id for line in seeded.lines}
            added = [line for line in required.lines if had and line.product_id not in had]
            is_kept = not added or len(added) < len(required.lines)
            new = [_altered(required, id="", lines=added)] if added else []
        return [_altered(required, cancelled=not is_kept), *new]

    def purchases(self, records: Iterable[RequiredRecord]) -> dict[_Effect, list[_Purchase]]:
        purchases = defaultdict(list)
        for record in (r for r in records if not (r.cancelled or self.seeded(r))):
            effect = _Effect(record.kind, self._provider(record), party_size=record.party_size)
            for line in [RequiredLine(quantity=1)] if record.kind in VISITS else record.lines:
                purchases[effect._replace(product=line.product_id)].append(_Purchase(record, line))
        return purchases

    def date_faults(
        self, record: RequiredRecord, wanted: RequiredLine, found: RequiredLine
    ) -> Iterator[Mismatch]:
        """Check a line's date, for the few products that have one id for several dates."""
        others = self._dates[self._provider(record), wanted.product_id] - {found.date}
        if wanted.product_id == found.product_id and found.date and wanted.date in others - {""}:
            yield Mismatch("date", found.date, wanted.date)

    def effects(self, records: Iterable[RequiredRecord]) -> Counter[_Effect]:
        effects: Counter[_Effect] = Counter()
        for record in records:
            provider, seeded = self._provider(record), self.seeded(record)
            if seeded is None:
                if not record.cancelled:
                    effects += _contents(record, provider)
            elif record.cancelled and not seeded.cancelled:
                effects[_Effect(record.kind, provider, seeded_id=seeded.id, cancelled=True)] = 1
            elif record.kind in CHANGEABLE and not record.cancelled:
                contents = _contents(record, provider, seeded.id)
                if contents != _contents(seeded, provider, seeded.id):
                    effects += contents
        return effects

    def describe(self, effect: _Effect, count: int) -> str:
        place = f"at {self._named(effect.provider)}"
        record = _noun(effect.kind)
        if effect.cancelled:
            return f"{record} {effect.seeded_id} {place} cancelled"
        if effect.product:
            contents = f"{count} x {self._named(effect.provider, effect.product)}"
        else:
            contents = f"a party of {effect.party_size}" + (f", {count} times" if count > 1 else "")
        if effect.seeded_id:
            return f"{record} {effect.seeded_id} {place} changed to {contents}"
        return f"{record} {place}: {contents}"

    def describe_fault(self, record: RequiredRecord, fault: Mismatch) -> str:
        subject = f"{_noun(record.kind)} {record.id} at {self._named(self._provider(record))}"
        return f"{fault.field} of {subject}: {fault.found} instead of {fault.wanted}"

    def _provider(self, record: RequiredRecord) -> str:
        return self._provider_ids.get(record.provider_id, record.provider_id)

    def _named(self, provider: str, product: str = "") -> str:
        name = self._names.get((provider, product), "not in the catalogue")
        return f"{shorten(name, _LONGEST_NAME)} [{product or provider}]"


def _contents(record: RequiredRecord, provider: str, seeded_id: str = "") -> Counter[_Effect]:
    effect = _Effect(record.kind, provider, seeded_id=seeded_id)
    if record.kind in VISITS:
        return Counter([effect._replace(party_size=record.party_size)])
    contents: Counter[_Effect] = Counter()
    for line in record.lines:
        contents[effect._replace(product=line.product_id)] += line.quantity
    return contents


def _altered(record: RequiredRecord, **changes: Any) -> RequiredRecord:
    fields = {field.name: value for field, value in record.ListFields()}
    return RequiredRecord(**fields | changes)


def _noun(kind: str) -> str:
    return kind if kind in VISITS else f"{kind} order"


def _product_name(product: dict[str, Any]) -> str:
    fields = ("name", "room_type", "ticket_type", "seat_type", "date")
    return ", ".join(product[field] for field in fields if product.get(field))
