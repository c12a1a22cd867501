"""Ordering food and goods to an address."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import chain, repeat
from typing import Annotated, NamedTuple

from vitascope.domain import Domain, Refusal, Text, ToolError
from world_service.domains.marketplace import args, facts, order_tools
from world_service.domains.marketplace.catalogue import DeliveryProduct, Store, View
from world_service.domains.marketplace.geography import geocode, metres_from
from world_service.domains.marketplace.matching import keyword_search
from world_service.domains.marketplace.purchases import Line
from world_service.domains.marketplace.shared_tools import shared
from world_service.domains.marketplace.world import Marketplace, find, require

delivery = Domain("delivery", Marketplace, includes=shared)

STORE_ID = facts.PROVIDER_ID["delivery"]
PRODUCT_ID = facts.PRODUCT_ID["delivery"]
ORDER_ID = facts.ORDER_ID["delivery"]
StoreId = Annotated[str, Text("The store's id", "商家 ID")]
_ORDER_IF_IT_FITS = Text(
    "create an order for what meets the user's needs.", "符合用户需求即可创建订单。"
)
_BASE_MINUTES = 25
_MINUTES_PER_METRE = 0.00651


class _Offer(NamedTuple):
    store: Store
    product: DeliveryProduct

    @property
    def store_name(self) -> str:
        return self.product.store_name or self.store.name

    def view(self) -> View:
        # The holder's id, because some published products name a store that does not exist.
        return self.product.model_dump(exclude_none=True) | {
            "store_id": self.store.id,
            "store_name": self.store_name,
            "attributes": ", ".join(self.product.attributes),
        }


def _offers(world: Marketplace) -> Iterator[_Offer]:
    return (_Offer(store, product) for store in world.stores.values() for product in store.products)


def _shipping_minutes(metres: float) -> int:
    return round(_BASE_MINUTES + _MINUTES_PER_METRE * int(metres))


@delivery.tool(
    "general",
    Text(
        "Estimate the minutes that a rider takes over a distance.", "根据距离估算配送所需的分钟数。"
    ),
    needs=(facts.DISTANCE,),
    after=Text(
        "work back from when the user wants it to when it must be dispatched.",
        "可由用户期望的送达时间倒推出发时间。",
    ),
)
def delivery_distance_to_time(
    world: Marketplace,
    distance: Annotated[
        float, Text("From the store to the address, in metres", "商家到收货地址的距离，单位为米")
    ],
) -> View:
    return {"minutes": _shipping_minutes(distance)}


@delivery.tool(
    "read",
    Text(
        "Search delivery stores by name and tags. The best matches come first, and poor ones "
        "follow.",
        "按名称和标签搜索外卖商家。最相关的排在前面，不相关的也可能出现。",
    ),
    gives=(STORE_ID, facts.ADDRESS, facts.COORDINATES),
    after=Text("get a store's details to see its products.", "查看商家详情可获得其商品。"),
)
def delivery_store_search_recommend(world: Marketplace, keywords: args.Keywords) -> list[View]:
    found = keyword_search(keywords, world.stores.values(), lambda s: s.name + ",".join(s.tags))
    return [store.summary() for store in found]


@delivery.tool(
    "read",
    Text(
        "Search delivery products by name, tags and store name. The best matches come first, and "
        "poor ones follow.",
        "按商品名、标签和商家名搜索外卖商品。最相关的排在前面，不相关的也可能出现。",
    ),
    gives=(STORE_ID, PRODUCT_ID),
    after=Text("check the product and its store before ordering.", "下单前请核对商品及其商家。"),
)
def delivery_product_search_recommend(world: Marketplace, keywords: args.Keywords) -> list[View]:
    # The tags' brackets and quotes are part of the text that VitaBench ranks by.
    found = keyword_search(
        keywords, _offers(world), lambda o: f"{o.store_name} {o.product.name} {o.product.tags}"
    )
    return [offer.view() for offer in found]


@delivery.tool(
    "read",
    Text(
        "Show a delivery store's rating, location and tags, and all its products.",
        "查看外卖商家的评分、位置、标签及全部商品。",
    ),
    needs=(STORE_ID,),
    gives=(PRODUCT_ID, facts.ADDRESS, facts.COORDINATES),
    after=_ORDER_IF_IT_FITS,
)
def get_delivery_store_info(world: Marketplace, store_id: StoreId) -> View:
    store = require(world.stores, store_id, "store")
    return store.summary() | {"products": [_Offer(store, p).view() for p in store.products]}


@delivery.tool(
    "read",
    Text(
        "Show a delivery product's price, options, tags and store.",
        "查看外卖商品的价格、规格、标签和所属商家。",
    ),
    needs=(PRODUCT_ID,),
    gives=(STORE_ID,),
    after=_ORDER_IF_IT_FITS,
)
def get_delivery_product_info(
    world: Marketplace, product_id: Annotated[str, Text("The product's id", "商品 ID")]
) -> View:
    for offer in _offers(world):
        if offer.product.product_id == product_id:
            return offer.view()
    raise Refusal(f"there is no product with the id {product_id!r}")


@delivery.tool(
    "write",
    Text(
        "Create a delivery order for products of one store. It arrives at the dispatch time plus "
        "the time on the road.",
        "创建外卖订单，一笔订单只能包含同一商家的商品。送达时间为出发时间加配送时长。",
    ),
    needs=(facts.USER_ID, STORE_ID, PRODUCT_ID, facts.ADDRESS),
    gives=(ORDER_ID,),
    after=order_tools.CONFIRM_THEN_PAY,
)
def create_delivery_order(
    world: Marketplace,
    user_id: args.UserId,
    store_id: StoreId,
    product_ids: Annotated[list[str], Text("The products' ids", "商品 ID 列表")],
    product_cnts: Annotated[
        list[int], Text("How many of each, in the same order", "各商品的数量，与商品 ID 一一对应")
    ],
    address: Annotated[str, Text("Where to deliver, in full", "完整的收货地址")],
    dispatch_time: Annotated[
        str,
        Text(
            "When the rider leaves the store, as YYYY-MM-DD HH:MM:SS; now or later",
            "骑手从商家出发的时间，格式为 YYYY-MM-DD HH:MM:SS，不能早于当前时间",
        ),
    ],
    attributes: Annotated[
        list[str] | None,
        Text(
            "The options chosen for each product, in the same order",
            "各商品所选的规格，与商品 ID 一一对应",
        ),
    ] = None,
    note: Annotated[
        str | None,
        Text(
            "Dietary needs and other wishes for the store; not timing",
            "给商家的备注，如忌口；不要写时间要求",
        ),
    ] = "",
) -> View:
    world.require_user(user_id)
    store = require(world.stores, store_id, "store")
    products = [_product_sold_by(world, store, product_id) for product_id in product_ids]
    if not products or len(products) != len(product_cnts):
        raise Refusal("give at least one product, and exactly one count for each")
    for count in product_cnts:
        args.require_count(count, "each count")
    destination = geocode(world, address).model_copy(update={"address": address})
    dispatch = args.read_future_time(dispatch_time, world.local_time)
    metres = metres_from(store.location, destination.longitude, destination.latitude)
    minutes = _shipping_minutes(metres)
    try:
        arrival = dispatch + timedelta(minutes=minutes)
    except OverflowError:
        raise Refusal(f"{dispatch_time} is too far in the future") from None
    options = chain(attributes or (), repeat(""))
    lines = [
        Line.of(product, quantity=count, attributes=chosen)
        for product, count, chosen in zip(products, product_cnts, options, strict=False)
    ]
    return world.place_order(
        "delivery",
        store,
        lines,
        note=note or "",
        location=destination,
        dispatch_time=str(dispatch),
        shipping_time=minutes,
        delivery_time=str(arrival),
    ).details()


def _product_sold_by(world: Marketplace, store: Store, product_id: str) -> DeliveryProduct:
    offers = [offer for offer in _offers(world) if offer.product.product_id == product_id]
    if not offers:
        raise ToolError(f"there is no product with the id {product_id!r}")
    held = [offer.product for offer in offers if offer.store is store]
    naming = [o.product for o in offers if find(world.stores, o.product.store_id) is store]
    if not held + naming:
        raise Refusal(f"store {store.id} does not sell product {product_id}")
    return (held + naming)[0]


order_tools.add_pay_tool(delivery, "delivery")
order_tools.add_cancel_tool(delivery, "delivery", "cancel_delivery_order")
order_tools.add_detail_tool(delivery, "delivery")


@delivery.tool(
    "write",
    Text(
        "Replace the note on a delivery order. Nothing else about an order can be changed.",
        "修改外卖订单的备注。订单的其他内容不能修改。",
    ),
    needs=(ORDER_ID,),
    after=order_tools.REPORT_OUTCOME,
)
def modify_delivery_order(
    world: Marketplace,
    order_id: args.OrderId,
    note: Annotated[
        str, Text("The whole new note; empty to clear it", "完整的新备注，留空则清除备注")
    ],
) -> View:
    order = world.order(order_id, "delivery")
    if order.status == "cancelled":
        raise order.refusal("changed")
    order.note, order.update_time = note, world.now
    return order.receipt() | {"note": note}


@delivery.tool(
    "read",
    Text("Get the status of a delivery order.", "查询外卖订单的状态。"),
    needs=(ORDER_ID,),
    after=Text(
        "the status decides whether it can be paid or cancelled.", "订单状态决定能否支付或取消。"
    ),
)
def get_delivery_order_status(world: Marketplace, order_id: args.OrderId) -> View:
    return world.order(order_id, "delivery").receipt()


@delivery.tool(
    "read",
    Text("List the user's delivery orders that have a given status.", "按状态查询用户的外卖订单。"),
    needs=(facts.USER_ID,),
    gives=(ORDER_ID, STORE_ID),
    after=order_tools.ACT_ON_ORDER,
)
def search_delivery_orders(
    world: Marketplace,
    user_id: args.UserId,
    status: Annotated[
        str | None,
        Text(
            "unpaid, paid, processed, in-progress, delivered or cancelled; null for any",
            "unpaid、paid、processed、in-progress、delivered 或 cancelled；null 表示不限",
        ),
    ] = "unpaid",
) -> list[View]:
    return [order.summary() for order in world.user_orders(user_id, "delivery", status)]
