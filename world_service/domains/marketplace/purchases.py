"""Orders, table bookings and reservations, and the one lifecycle that they all follow."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import AliasChoices, BeforeValidator, Field, model_validator

from vitascope.domain import Refusal
from world_service.domains.marketplace import catalogue
from world_service.domains.marketplace.catalogue import Entry, Number, View, When, Words

OrderType = Literal["delivery", "instore", "hotel", "attraction", "flight", "train"]
Status = Literal[
    "unpaid", "paid", "unconsumed", "consumed", "processed", "in-progress", "delivered", "cancelled"
]
_Joined = BeforeValidator(lambda v: ", ".join(map(str, v)) if isinstance(v, list) else v)
_FINISHED = ("cancelled", "delivered", "consumed")
_IDENTITY = ("order_id", "order_type", "user_id", "store_id")
_SUMMARY = (*_IDENTITY, "total_price", "create_time", "update_time", "status")
_DELIVERY_FIELDS = ("dispatch_time", "shipping_time", "delivery_time", "note")


def money(amount: Number) -> Number:
    """Drop the noise of binary fractions: three at 19.9 cost 59.7."""
    return round(amount, 6)


class Purchase(catalogue.Identified):
    noun: ClassVar[str]

    status: Status = "unpaid"
    update_time: When = ""

    def pay(self, now: str) -> None:
        if self.status != "unpaid":
            raise self.refusal("paid for")
        self.status, self.update_time = "paid", now

    def cancel(self, now: str) -> None:
        self.require_open("cancelled")
        self.status, self.update_time = "cancelled", now

    def require_open(self, action: str) -> None:
        if self.status in _FINISHED:
            raise self.refusal(action)

    def refusal(self, action: str) -> Refusal:
        return Refusal(f"{self.noun} {self.id} cannot be {action}: its status is {self.status}")

    def receipt(self) -> View:
        return {self.id_field: self.id, "status": self.status}

    def details(self) -> View:
        return {self.id_field: self.id} | self.model_dump()


class Line(Entry):
    """A copy of a product as it was ordered, never the catalogue's own record."""

    product_id: str
    name: str | None = None
    attributes: Annotated[str | None, _Joined] = Field(
        None, validation_alias=AliasChoices("attributes", "attribute")
    )
    room_type: str | None = None
    ticket_type: str | None = None
    seat_type: str | None = None
    date: When | None = None
    price: Number = 0
    quantity: int = 1
    tags: Words | None = None

    @classmethod
    def of(cls, product: Entry, **chosen: object) -> Self:
        return cls.model_validate(product.model_dump() | chosen)


class Order(Purchase):
    noun = "order"
    id_field = "order_id"

    order_id: str
    order_type: OrderType
    user_id: str
    store_id: str
    note: str = ""
    location: catalogue.Location | None = None
    dispatch_time: When = ""
    shipping_time: Number | None = None
    delivery_time: When = ""
    total_price: Number = 0
    amount_paid: Number = 0
    create_time: When = Field("", validation_alias=AliasChoices("create_time", "order_time"))
    products: list[Line] = []

    @model_validator(mode="after")
    def _fill_in(self) -> Self:
        self.update_time = self.update_time or self.create_time
        if self.status == "paid":
            self.amount_paid = self.total_price
        return self

    def pay(self, now: str) -> None:
        super().pay(now)
        self.amount_paid = self.total_price

    def cancel(self, now: str) -> None:
        super().cancel(now)
        self.amount_paid = 0

    def summary(self) -> View:
        return {field: getattr(self, field) for field in _SUMMARY}

    def details(self) -> View:
        extra = _DELIVERY_FIELDS if self.order_type == "delivery" else ()
        lines = [line.model_dump(exclude_none=True) for line in self.products]
        return self.summary() | {name: getattr(self, name) for name in extra} | {"products": lines}


class Visit(Purchase):
    shop_id: str
    customer_id: str
    customer_count: int = 1


class Booking(Visit):
    noun = "booking"
    id_field = "book_id"

    book_id: str
    book_time: When
    book_price: Number = 0


class Reservation(Visit):
    noun = "reservation"
    id_field = "reservation_id"

    reservation_id: str
    reservation_time: When
