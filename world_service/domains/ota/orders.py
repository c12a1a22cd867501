"""Finding, paying for, moving and cancelling travel orders."""

from typing import Annotated

from vitascope.domain import Refusal, Text
from world_service.domains.marketplace import order_tools
from world_service.domains.marketplace.arguments import Date, OrderId, UserId, read_date
from world_service.domains.marketplace.catalogue import DatedProduct, View
from world_service.domains.marketplace.facts import DATE, NOUNS, ORDER_ID, PROVIDER_ID, USER_ID
from world_service.domains.marketplace.purchases import Order, OrderType, money
from world_service.domains.marketplace.world import Marketplace, require
from world_service.domains.ota import stock
from world_service.domains.ota.domain import TRAVEL_TYPES, ota, providers_of


def _own_order(world: Marketplace, order_id: str, user_id: str, order_type: OrderType) -> Order:
    world.require_user(user_id)
    order = world.order(order_id, order_type)
    if order.user_id != user_id:
        raise Refusal(f"order {order_id} is not this user's")
    return order


def _add_search_tool(order_type: OrderType) -> None:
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
        day = read_date(date) if date else None
        return [
            order.summary()
            for order in world.user_orders(user_id, order_type, status)
            if day is None or any(line.date == day for line in order.products)
        ]


def _add_cancel_tool(order_type: OrderType) -> None:
    noun = NOUNS[order_type]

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
        stock.give_back(world, order)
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
        needs=(USER_ID, ORDER_ID[order_type], DATE),
        after=Text(
            "a lower fare is refunded. A higher one leaves the order unpaid: pay once "
            "the user confirms.",
            "票价降低则退还差价；票价升高则订单变为未支付，用户确认后再支付。",
        ),
        irreversible=True,
    )
    def modify(world: Marketplace, order_id: OrderId, user_id: UserId, new_date: Date) -> View:
        day = read_date(new_date)
        order = _own_order(world, order_id, user_id, order_type)
        if order.status != "paid":
            raise order.refusal("moved")
        if len(order.products) != 1:
            raise Refusal("only an order with exactly one line can be moved")
        old = order.products[0]
        new = stock.take(_same_seat_on(world, order, day), old.quantity)
        stock.give_back(world, order)
        order.products, order.update_time = [new], world.now
        order.total_price = money(new.price * new.quantity)
        difference = money(order.total_price - old.price * old.quantity)
        if difference > 0:
            order.status = "unpaid"
        else:
            order.amount_paid = order.total_price
        return order.details() | {"fare_difference": difference}


def _same_seat_on(world: Marketplace, order: Order, day: str) -> DatedProduct:
    provider = require(providers_of(world, order.order_type), order.store_id, order.order_type)
    line = order.products[0]
    seat_type = line.seat_type or (provider.product(line.product_id) or line).seat_type
    for product in provider.products:
        if (product.date, product.seat_type) == (day, seat_type):
            return product
    raise Refusal(f"{order.order_type} {provider.id} has no {seat_type} seats on {day}")


for _order_type in TRAVEL_TYPES:
    order_tools.add_pay_tool(ota, _order_type)
    order_tools.add_detail_tool(ota, _order_type)
    _add_search_tool(_order_type)
    _add_cancel_tool(_order_type)
_add_modify_tool("flight")
_add_modify_tool("train")
