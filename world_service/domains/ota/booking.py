"""Creating travel orders."""

from collections.abc import Callable
from typing import Annotated

from vitascope.domain import Refusal, Text
from world_service.domains.marketplace.arguments import (
    Date,
    Quantity,
    UserId,
    read_date,
    require_count,
)
from world_service.domains.marketplace.catalogue import View
from world_service.domains.marketplace.facts import ORDER_ID, PRODUCT_ID, PROVIDER_ID, USER_ID
from world_service.domains.marketplace.order_tools import CONFIRM_THEN_PAY
from world_service.domains.marketplace.purchases import OrderType
from world_service.domains.marketplace.world import Marketplace, require
from world_service.domains.ota import stock
from world_service.domains.ota.domain import (
    AttractionId,
    FlightId,
    HotelId,
    TrainId,
    ota,
    providers_of,
)

_Create = Callable[..., View]
SeatId = Annotated[
    str, Text("The product_id of the seat class on that date", "当天所选座位的 product_id")
]


def _creates_order(order_type: OrderType, purpose: Text) -> Callable[[_Create], _Create]:
    needs = USER_ID, PROVIDER_ID[order_type], PRODUCT_ID[order_type]
    gives = (ORDER_ID[order_type],)
    return ota.tool("write", purpose, needs=needs, gives=gives, after=CONFIRM_THEN_PAY)


def _book(
    world: Marketplace,
    order_type: OrderType,
    provider_id: str,
    product_id: str,
    user_id: str,
    date: str | None = None,
    quantity: int = 1,
) -> View:
    world.require_user(user_id)
    require_count(quantity, "quantity")
    day = None if date is None else read_date(date)
    provider = require(providers_of(world, order_type), provider_id, order_type)
    for product in provider.products:
        if product.product_id == product_id and day in (None, product.date):
            return world.place_order(
                order_type, provider, [stock.take(product, quantity)]
            ).details()
    on_day = f" on {day}" if day else ""
    raise Refusal(f"{order_type} {provider.id} has no product {product_id!r}{on_day}")


@_creates_order(
    "hotel",
    Text(
        "Create an order for one room for one night. More rooms or nights take an order each.",
        "创建酒店订单，一笔订单为一间房住一晚。多间或多晚需分别下单。",
    ),
)
def create_hotel_order(
    world: Marketplace,
    hotel_id: HotelId,
    room_id: Annotated[
        str, Text("The product_id of the room type on that night", "当晚所选房型的 product_id")
    ],
    user_id: UserId,
) -> View:
    return _book(world, "hotel", hotel_id, room_id, user_id)


@_creates_order(
    "attraction",
    Text(
        "Create an order for attraction tickets of one type and date.",
        "创建景点订单，一笔订单只含同一天的一种门票。",
    ),
)
def create_attraction_order(
    world: Marketplace,
    attraction_id: AttractionId,
    ticket_id: Annotated[
        str, Text("The id of the ticket type on that date", "当天所选票种的 ticket_id")
    ],
    user_id: UserId,
    date: Date,
    quantity: Quantity,
) -> View:
    return _book(world, "attraction", attraction_id, ticket_id, user_id, date, quantity)


@_creates_order(
    "flight",
    Text(
        "Create an order for seats in one cabin of one flight.",
        "创建机票订单，一笔订单只含同一航班的一种舱位。",
    ),
)
def create_flight_order(
    world: Marketplace,
    flight_id: FlightId,
    seat_id: SeatId,
    user_id: UserId,
    date: Date,
    quantity: Quantity,
) -> View:
    return _book(world, "flight", flight_id, seat_id, user_id, date, quantity)


@_creates_order(
    "train",
    Text(
        "Create an order for seats in one class of one train.",
        "创建火车票订单，一笔订单只含同一车次的一种席别。",
    ),
)
def create_train_order(
    world: Marketplace,
    train_id: TrainId,
    seat_id: SeatId,
    user_id: UserId,
    date: Date,
    quantity: Quantity,
) -> View:
    return _book(world, "train", train_id, seat_id, user_id, date, quantity)
