"""Providers and what they sell. Only declared fields exist, so answer labels are never loaded."""

from typing import Annotated, Any

from pydantic import BeforeValidator, model_validator

from vitascope._core.dates import year_first
from vitascope.domain import Record

Number = int | float
View = dict[str, Any]
When = Annotated[str, BeforeValidator(year_first)]
Words = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class Entry(Record, defer_build=True):
    """A record of a VitaBench file, where null means that a value was left out."""

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, entry: Any) -> Any:
        if not isinstance(entry, dict):
            return entry
        return {key: value for key, value in entry.items() if value is not None}


class Identified(Entry):
    @property
    def id(self) -> str:
        return str(getattr(self, self.id_field))


class Location(Entry):
    address: str
    longitude: float
    latitude: float


class Provider(Identified):
    def places(self) -> list[Location]:
        return [value for _, value in self if isinstance(value, Location)]

    def summary(self) -> View:
        """What a search shows: no products and no prices."""
        return self.model_dump(exclude={"products", "ticket_price"}, exclude_none=True)


class DeliveryProduct(Entry):
    store_id: str = ""
    store_name: str = ""
    product_id: str
    name: str
    attributes: Words = []
    quantity: int | None = None
    price: Number
    tags: Words = []


class Store(Provider):
    id_field = "store_id"

    store_id: str
    name: str
    score: Number | None = None
    location: Location
    tags: Words = []
    products: list[DeliveryProduct] = []


class ShopProduct(Entry):
    product_id: str
    name: str
    price: Number
    quantity: int | None = None
    tags: Words = []


class Shop(Provider):
    id_field = "shop_id"

    shop_id: str
    shop_name: str
    score: Number | None = None
    location: Location
    tags: Words = []
    enable_book: bool = False
    book_price: Number = 0
    enable_reservation: bool = False
    products: list[ShopProduct] = []


class DatedProduct(Entry):
    """One kind of room, ticket or seat on one date. `quantity` is what is left."""

    product_id: str
    room_type: str | None = None
    ticket_type: str | None = None
    seat_type: str | None = None
    date: When
    price: Number
    quantity: int


class TravelProvider(Provider):
    products: list[DatedProduct] = []

    def product(self, product_id: str) -> DatedProduct | None:
        return next((p for p in self.products if p.product_id == product_id), None)

    def details(self) -> View:
        shown = self.model_dump(exclude_none=True)
        shown["products"] = shown.pop("products")  # Last, after what they belong to.
        return shown


class Hotel(TravelProvider):
    id_field = "hotel_id"

    hotel_id: str
    hotel_name: str
    score: Number | None = None
    star_rating: Number | None = None
    location: Location
    tags: Words = []


class Attraction(TravelProvider):
    id_field = "attraction_id"

    attraction_id: str
    attraction_name: str
    location: Location
    description: str = ""
    score: Number | None = None
    opening_hours: str = ""
    ticket_price: Number | None = None


class Flight(TravelProvider):
    id_field = "flight_id"

    flight_id: str
    flight_number: str
    departure_city: str
    arrival_city: str
    departure_airport_location: Location
    arrival_airport_location: Location
    departure_time: str
    arrival_time: str
    tags: Words = []


class Train(TravelProvider):
    id_field = "train_id"

    train_id: str
    train_number: str
    departure_city: str
    arrival_city: str
    departure_station_location: Location
    arrival_station_location: Location
    departure_time: str
    arrival_time: str
    tags: Words = []
