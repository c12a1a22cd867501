"""Finding hotels, attractions, flights and trains, and seeing what they have left."""

from collections.abc import Callable, Iterable
from typing import Annotated, TypeVar

from vitascope.domain import Fact, Text
from world_service.domains.marketplace import facts
from world_service.domains.marketplace.args import Date, Keywords, read_date, require_text
from world_service.domains.marketplace.catalogue import Attraction, Flight, Hotel, Train, View
from world_service.domains.marketplace.matching import MOST_RESULTS, is_like, keyword_search
from world_service.domains.marketplace.purchases import OrderType
from world_service.domains.marketplace.world import Marketplace, require
from world_service.domains.ota.domain import AttractionId, FlightId, HotelId, TrainId, ota

_Decorator = Callable[[Callable[..., object]], object]
_Place = TypeVar("_Place", Hotel, Attraction)
_Journey = TypeVar("_Journey", Flight, Train)
City = Annotated[str, Text("The city's name", "城市名称")]
Departure = Annotated[str, Text("The city to leave from", "出发城市")]
Destination = Annotated[str, Text("The city to arrive in", "到达城市")]
_SEE_DETAILS = Text(
    "check the city, since similar names match too, then get details for dates, prices and stock.",
    "名称相近的城市也会被匹配，请先核对，再查看详情获取日期、价格和余量。",
)
_ORDER_BY_PRODUCT = Text(
    "order by the product_id of the right type and date.", "用类型和日期都合适的 product_id 下单。"
)


def _searches(kind: OrderType, en: str, zh: str, *needs: Fact) -> _Decorator:
    gives = facts.PROVIDER_ID[kind], facts.ADDRESS, facts.COORDINATES
    return ota.tool("read", Text(en, zh), needs=needs, gives=gives, after=_SEE_DETAILS)


def _shows(kind: OrderType, en: str, zh: str, after: Text = _ORDER_BY_PRODUCT) -> _Decorator:
    needs, gives = [facts.PROVIDER_ID[kind]], [facts.PRODUCT_ID[kind]]
    return ota.tool("read", Text(en, zh), needs=needs, gives=gives, after=after)


def _in_city(places: Iterable[_Place], city: str) -> list[_Place]:
    require_text(city, "city_name")
    return [place for place in places if is_like(city, place.location.address)]


def _on_route(journeys: Iterable[_Journey], departure: str, destination: str) -> list[_Journey]:
    require_text(departure, "departure")
    require_text(destination, "destination")
    return [
        journey
        for journey in journeys
        if is_like(departure, journey.departure_city) and is_like(destination, journey.arrival_city)
    ]


@_searches(
    "hotel",
    "Search a city's hotels, by name and tags if keywords are given.",
    "搜索某城市的酒店，可按名称和标签排序。",
)
def hotel_search_recommend(
    world: Marketplace,
    city_name: City,
    key_words: Annotated[
        list[str] | None, Text("Words to rank the hotels by", "用于排序的关键词")
    ] = None,
) -> list[View]:
    hotels = _in_city(world.hotels.values(), city_name)
    if key_words is not None:
        hotels = keyword_search(key_words, hotels, lambda h: h.hotel_name + ",".join(h.tags))
    return [hotel.summary() for hotel in hotels[:MOST_RESULTS]]


@_searches(
    "attraction",
    "Search a city's attractions by name, description and address.",
    "按名称、介绍和地址搜索某城市的景点。",
)
def attractions_search_recommend(
    world: Marketplace, city_name: City, key_words: Keywords
) -> list[View]:
    found = keyword_search(
        key_words,
        _in_city(world.attractions.values(), city_name),
        lambda a: f"{a.attraction_name},{a.description},{a.location.address}",
    )
    return [attraction.summary() for attraction in found]


@_searches(
    "flight",
    "List the flights between two cities, on any date.",
    "列出两个城市之间的航班，不区分日期。",
)
def flight_search_recommend(
    world: Marketplace, departure: Departure, destination: Destination
) -> list[View]:
    flights = _on_route(world.flights.values(), departure, destination)
    return [flight.summary() for flight in flights]


@_searches(
    "train",
    "List the trains between two cities on a date, sold out or not.",
    "列出某天两个城市之间的火车，包括已售罄的。",
    facts.DATE,
)
def train_ticket_search(
    world: Marketplace, departure: Departure, destination: Destination, date: Date
) -> list[View]:
    day = read_date(date)
    trains = _on_route(world.trains.values(), departure, destination)
    return [train.summary() for train in trains if any(p.date == day for p in train.products)]


@_shows(
    "hotel",
    "Show a hotel with the price and stock of each room type on each night.",
    "查看酒店详情，包括每晚各房型的价格和余量。",
)
def get_ota_hotel_info(world: Marketplace, hotel_id: HotelId) -> View:
    return require(world.hotels, hotel_id, "hotel").details()


@_shows(
    "attraction",
    "Show an attraction with the price and stock of each ticket type on each date.",
    "查看景点详情，包括每天各票种的价格和余量。",
    after=Text(
        "order by the ticket_id of the right type and date.",
        "用票种和日期都合适的 ticket_id 下单。",
    ),
)
def get_ota_attraction_info(world: Marketplace, attraction_id: AttractionId) -> View:
    details = require(world.attractions, attraction_id, "attraction").details()
    tickets = [{"ticket_id": ticket.pop("product_id")} | ticket for ticket in details["products"]]
    return details | {"products": tickets}


@_shows(
    "flight",
    "Show a flight with the price and stock of each cabin on each date.",
    "查看航班详情，包括每天各舱位的价格和余量。",
)
def get_ota_flight_info(world: Marketplace, flight_id: FlightId) -> View:
    return require(world.flights, flight_id, "flight").details()


@_shows(
    "train",
    "Show a train with the price and stock of each seat class on each date.",
    "查看火车详情，包括每天各席别的价格和余量。",
)
def get_ota_train_info(world: Marketplace, train_id: TrainId) -> View:
    return require(world.trains, train_id, "train").details()
