"""Tools that are the same for every type of order but for their names."""

from vitascope.domain import Domain, Text
from world_service.domains.marketplace.args import OrderId
from world_service.domains.marketplace.catalogue import View
from world_service.domains.marketplace.facts import NOUNS, ORDER_ID
from world_service.domains.marketplace.purchases import OrderType
from world_service.domains.marketplace.world import Marketplace, find

CONFIRM_THEN_PAY = Text(
    "the order is unpaid. Show it to the user, and pay only once they confirm.",
    "订单为未支付状态。请把订单内容告诉用户，用户确认后再支付。",
)
REPORT_OUTCOME = Text("tell the user the outcome.", "把结果告知用户。")
ACT_ON_ORDER = Text(
    "use an order's id to look into it, pay for it, change it or cancel it.",
    "可凭订单 ID 查看、支付、修改或取消订单。",
)


def add_pay_tool(domain: Domain, order_type: OrderType) -> None:
    noun = NOUNS[order_type]

    @domain.tool(
        "write",
        Text(
            f"Pay for an unpaid {noun.en} order that the user has confirmed.",
            f"支付一笔用户已确认的未支付{noun.zh}订单。",
        ),
        name=f"pay_{order_type}_order",
        needs=(ORDER_ID[order_type],),
        after=REPORT_OUTCOME,
        irreversible=True,
    )
    def pay(world: Marketplace, order_id: OrderId) -> View:
        order = world.order(order_id, order_type)
        order.pay(world.now)
        return order.receipt() | {"total_price": order.total_price}


def add_cancel_tool(domain: Domain, order_type: OrderType, name: str) -> None:
    noun = NOUNS[order_type]

    @domain.tool(
        "write",
        Text(
            f"Cancel the {noun.en} order, unless it has been fulfilled or cancelled already.",
            f"取消{noun.zh}订单。已完成或已取消的订单不能取消。",
        ),
        name=name,
        needs=(ORDER_ID[order_type],),
        after=REPORT_OUTCOME,
        irreversible=True,
    )
    def cancel(world: Marketplace, order_id: OrderId) -> View:
        order = world.order(order_id, order_type)
        order.cancel(world.now)
        world.move_stock(find({**world.stores, **world.shops}, order.store_id), order.products, +1)
        return order.receipt()


def add_detail_tool(domain: Domain, order_type: OrderType) -> None:
    noun = NOUNS[order_type]

    @domain.tool(
        "read",
        Text(
            f"Show one {noun.en} order in full, with its items, total and status.",
            f"查看一笔{noun.zh}订单的全部信息，包括商品、总价和状态。",
        ),
        name=f"get_{order_type}_order_detail",
        needs=(ORDER_ID[order_type],),
        after=Text("check it against what the user wants.", "核对订单是否符合用户的要求。"),
    )
    def detail(world: Marketplace, order_id: OrderId) -> View:
        return world.order(order_id, order_type).details()
