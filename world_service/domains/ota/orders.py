"""Creating, finding, paying for, moving and cancelling travel orders."""

from collections.abc import Callable, Mapping
from typing import Annotated

from vitascope.domain import Refusal, Text
from world_service.domains.marketplace import args, facts, order_tools
from world_service.domains.marketplace.args import Date, OrderId, Quantity, UserId
from world_service.domains.marketplace.catalogue import DatedProduct, TravelProvider, View
from world_service.domains.marketplace.facts import NOUNS, ORDER_ID, PROVIDER_ID, USER_ID
from world_service.domains.marketplace.purchases import Line, Order, OrderType, money
from world_service.domains.marketplace.world import Marketplace, find, require
from world_service.domains.ota.domain import AttractionId, FlightId, HotelId, TrainId, ota

_Create = Callable[..., View]
SeatId = Annotated[
    str, Text("The product_id of the seat class on that date", "当天所选座位的 product_id")
]


def _providers(world: Marketplace, order_type: OrderType) -> Mapping[str, TravelProvider]:
    providers: Mapping[str, TravelProvider] = getattr(world, f"{order_type}s")
    return providers


def _take(product: DatedProduct, quantity: int) -> Line:
    """An order takes its stock at once, and a cancellation or change gives it back."""
    if product.quantity < quantity:
        raise Refusal(f"product {product.product_id} has {product.quantity} left")
    product.quantity -= quantity
    return Line.of(product, quantity=quantity)


def _give_back(world: Marketplace, order: Order) -> None:
    # A task's own orders may name providers and products that it does not list.
    provider = find(_providers(world, order.order_type), order.store_id)
    for line in order.products:
        if provider and (product := provider.product(line.product_id)):
            product.quantity += line.quantity


def _creates_order(order_type: OrderType, en: str, zh: str) -> Callable[[_Create], _Create]:
    needs = USER_ID, PROVIDER_ID[order_type], facts.PRODUCT_ID[order_type]
    gives, after = [ORDER_ID[order_type]], order_tools.CONFIRM_THEN_PAY
    return ota.tool("write", Text(en, zh), needs=needs, gives=gives, after=after)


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
    args.require_count(quantity, "quantity")
    day = None if date is None else args.read_date(date)
    provider = require(_providers(world, order_type), provider_id, order_type)
    for product in provider.products:
        if product.product_id == product_id and day in (None, product.date):
            return world.place_order(order_type, provider, [_take(product, quantity)]).details()
    on_day = f" on {day}" if day else ""
    raise Refusal(f"{order_type} {provider.id} has no product {product_id!r}{on_day}")


@_creates_order(
    "hotel",
    "Create an order for one room for one night. More rooms or nights take an order each.",
    "创建酒店订单，一笔订单为一间房住一晚。多间或多晚需分别下单。",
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
    "Create an order for attraction tickets of one type and date.",
    "创建景点订单，一笔订单只含同一天的一种门票。",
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
    "Create an order for seats in one cabin of one flight.",
    "创建机票订单，一笔订单只含同一航班的一种舱位。",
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
    "Create an order for seats in one class of one train.",
    "创建火车票订单，一笔订单只含同一车次的一种席别。",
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


def _own_order(world: Marketplace, order_id: str, user_id: str, order_type: OrderType) -> Order:
    world.require_user(user_id)
    order = world.order(order_id, order_type)
    if order.user_id != user_id:
        raise Refusal(f"order {order_id} is not this user's")
    return order


def _add_order_tools(order_type: OrderType) -> None:
    order_tools.add_pay_tool(ota, order_type)
    order_tools.add_detail_tool(ota, order_type)
    noun = NOUNS[order_type]

    @ota.tool(
        "read",
        Text(
            f"List the user's {noun.en} orders, by status and date of use.",
            f"按状态和使用日期查询用户的{noun.zh}订单。",
        ),
        name=f"search_{order_type}_order",
        needs=(USER_ID,),
        gives=(ORDER_ID[order_type], PROVIDER_ID[order_type]),
        after=order_tools.ACT_ON_ORDER,
    )
    def search(
        world: Marketplace,
        user_id: UserId,
        date: Annotated[
            str | None,
            Text(
                "The date of use, as YYYY-MM-DD; omit for any",
                "使用日期，格式为 YYYY-MM-DD，不填则不限",
            ),
        ] = None,
        status: Annotated[
            str | None,
            Text(
                "unpaid, paid or cancelled; null for any",
                "unpaid、paid 或 cancelled；null 表示不限",
            ),
        ] = "paid",
    ) -> list[View]:
        day = args.read_date(date) if date else None
        return [
            order.summary()
            for order in world.user_orders(user_id, order_type, status)
            if day is None or any(line.date == day for line in order.products)
        ]

    @ota.tool(
        "write",
        Text(
            f"Cancel one of the user's {noun.en} orders, and refund what was paid for it.",
            f"取消用户的{noun.zh}订单，并退还已支付的金额。",
        ),
        name=f"cancel_{order_type}_order",
        needs=(USER_ID, ORDER_ID[order_type]),
        after=Text("tell the user the refund.", "把退款金额告知用户。"),
        irreversible=True,
    )
    def cancel(world: Marketplace, order_id: OrderId, user_id: UserId) -> View:
        order = _own_order(world, order_id, user_id, order_type)
        refund = order.amount_paid
        order.cancel(world.now)
        _give_back(world, order)
        return order.receipt() | {"refund": refund}


def _add_modify_tool(order_type: OrderType) -> None:
    noun = NOUNS[order_type]

    @ota.tool(
        "write",
        Text(
            f"Move a paid {noun.en} order to another date, with the same service and class.",
            f"把已支付的{noun.zh}订单改签到另一天，班次和座位类型不变。",
        ),
        name=f"modify_{order_type}_order",
        needs=(USER_ID, ORDER_ID[order_type], facts.DATE),
        after=Text(
            "a lower fare is refunded. A higher one leaves the order unpaid: pay once "
            "the user confirms.",
            "票价降低则退还差价；票价升高则订单变为未支付，用户确认后再支付。",
        ),
        irreversible=True,
    )
    def modify(world: Marketplace, order_id: OrderId, user_id: UserId, new_date: Date) -> View:
        day = args.read_date(new_date)
        order = _own_order(world, order_id, user_id, order_type)
        if order.status != "paid":
            raise order.refusal("moved")
        if len(order.products) != 1:
            raise Refusal("only an order with exactly one line can be moved")
        old = order.products[0]
        new = _take(_same_seat_on(world, order, day), old.quantity)
        _give_back(world, order)
        order.products, order.update_time = [new], world.now
        order.total_price = money(new.price * new.quantity)
        difference = money(order.total_price - old.price * old.quantity)
        if difference > 0:
            order.status = "unpaid"
        else:
            order.amount_paid = order.total_price
        return order.details() | {"fare_difference": difference}


def _same_seat_on(world: Marketplace, order: Order, day: str) -> DatedProduct:
    provider = require(_providers(world, order.order_type), order.store_id, order.order_type)
    line = order.products[0]
    seat_type = line.seat_type or (provider.product(line.product_id) or line).seat_type
    for product in provider.products:
        if (product.date, product.seat_type) == (day, seat_type):
            return product
    raise Refusal(f"{order.order_type} {provider.id} has no {seat_type} seats on {day}")


_add_order_tools("hotel")
_add_order_tools("attraction")
_add_order_tools("flight")
_add_order_tools("train")
_add_modify_tool("flight")
_add_modify_tool("train")
