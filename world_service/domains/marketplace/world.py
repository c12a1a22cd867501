"""The one world that delivery, in-store and travel tools work on."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from pydantic import PrivateAttr

from vitascope.domain import Refusal, World
from world_service.domains.marketplace import catalogue, purchases
from world_service.domains.marketplace.catalogue import Entry, Number, Provider, Shop, Store, When
from world_service.domains.marketplace.purchases import Line, Order, OrderType, money

_Found = TypeVar("_Found", bound=catalogue.Identified)
_ORDER_ID_PREFIXES = {"delivery": "OT", "instore": "OI"}
_TRAVEL_ORDER_ID_PREFIX = "OO"


class Weather(Entry):
    city: str
    datetime: When
    category: str
    temperature: list[Number]
    humidity: Number | None = None


class Marketplace(World, Entry):
    # Off for VitaBench's tasks, some of which require a product that has no stock.
    enforce_stock: bool = False
    user_historical_behaviors: dict[str, Any] = {}
    weather: list[Weather] = []
    location: list[catalogue.Location] = []
    orders: dict[str, Order] = {}
    books: dict[str, purchases.Booking] = {}
    reservations: dict[str, purchases.Reservation] = {}
    stores: dict[str, Store] = {}
    shops: dict[str, Shop] = {}
    hotels: dict[str, catalogue.Hotel] = {}
    attractions: dict[str, catalogue.Attraction] = {}
    flights: dict[str, catalogue.Flight] = {}
    trains: dict[str, catalogue.Train] = {}
    _placed_order_ids: set[str] = PrivateAttr(default_factory=set)

    @property
    def now(self) -> str:
        return self.local_time.isoformat(" ", "seconds")

    def providers(self) -> Iterator[Provider]:
        groups = self.stores, self.shops, self.hotels, self.attractions, self.flights, self.trains
        return (provider for group in groups for provider in group.values())

    def seeded_orders(self) -> list[Order]:
        """The orders that the task came with."""
        return [order for key, order in self.orders.items() if key not in self._placed_order_ids]

    def require_user(self, user_id: str) -> None:
        if user_id != self.user_id:
            raise Refusal(f"{user_id!r} is not the id of the current user")

    def order(self, order_id: str, order_type: OrderType) -> Order:
        order = require(self.orders, order_id, "order")
        if order.order_type != order_type:
            raise Refusal(f"order {order_id} is of type {order.order_type}, not {order_type}")
        return order

    def user_orders(self, user_id: str, order_type: OrderType, status: str | None) -> list[Order]:
        """The user's orders of a type. A status of None matches every order."""
        self.require_user(user_id)
        return [
            order
            for order in self.orders.values()
            if (order.user_id, order.order_type) == (user_id, order_type)
            and status in (None, order.status)
        ]

    def move_stock(self, provider: Provider | None, lines: list[Line], sign: int) -> None:
        """Take or return a store's or shop's stock, if the task enforces it."""
        if not (self.enforce_stock and isinstance(provider, Store | Shop)):
            return
        for line in lines:
            for product in provider.products:
                if product.product_id == line.product_id and product.quantity is not None:
                    if product.quantity + sign * line.quantity < 0:
                        raise Refusal(f"product {line.product_id} has {product.quantity} left")
                    product.quantity += sign * line.quantity

    def place_order(
        self, order_type: OrderType, provider: Provider, lines: list[Line], **extra: Any
    ) -> Order:
        self.move_stock(provider, lines, -1)
        order = Order(
            order_id=self.new_id(_ORDER_ID_PREFIXES.get(order_type, _TRAVEL_ORDER_ID_PREFIX)),
            order_type=order_type,
            user_id=self.user_id,
            store_id=provider.id,
            total_price=money(sum(line.price * line.quantity for line in lines)),
            create_time=self.now,
            products=lines,
            **extra,
        )
        self.orders[order.id] = order
        self._placed_order_ids.add(order.id)
        return order


def find(records: Mapping[str, _Found], wanted: str) -> _Found | None:
    """Find a record by key or by its own id, since the two differ in some published tasks."""
    return records.get(wanted) or next((r for r in records.values() if r.id == wanted), None)


def require(records: Mapping[str, _Found], wanted: str, noun: str) -> _Found:
    if (record := find(records, wanted)) is None:
        raise Refusal(f"there is no {noun} with the id {wanted!r}")
    return record
