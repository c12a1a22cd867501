"""Vouchers, table bookings and service appointments at shops that the user visits."""

from collections.abc import Mapping
from functools import partial
from typing import Annotated

from vitascope.domain import Domain, Fact, Refusal, Text, ToolError
from world_service.domains.marketplace import args, facts, order_tools
from world_service.domains.marketplace.args import Keywords, Quantity, UserId
from world_service.domains.marketplace.catalogue import View
from world_service.domains.marketplace.matching import keyword_search
from world_service.domains.marketplace.purchases import Booking, Line, Reservation, Visit
from world_service.domains.marketplace.shared_tools import shared
from world_service.domains.marketplace.world import Marketplace, find, require

instore = Domain("instore", Marketplace, includes=shared)

SHOP_ID = facts.PROVIDER_ID["instore"]
PRODUCT_ID = facts.PRODUCT_ID["instore"]
ORDER_ID = facts.ORDER_ID["instore"]
BOOK_ID = Fact("book_id", Text("the table booking's id", "订座 ID"))
RESERVATION_ID = Fact("reservation_id", Text("the appointment's id", "预约 ID"))
ShopId = Annotated[str, Text("The shop's id", "门店 ID")]
BookId = Annotated[str, Text("The booking's id", "订座 ID")]
ReservationId = Annotated[str, Text("The appointment's id", "预约 ID")]
ArrivalTime = Annotated[
    str, Text("When to arrive, as YYYY-MM-DD HH:MM:SS", "到店时间，格式为 YYYY-MM-DD HH:MM:SS")
]
PartySize = Annotated[int, Text("How many people are coming", "到店人数")]

_shows_bookings = partial(
    instore.tool,
    "read",
    needs=(facts.USER_ID,),
    gives=(BOOK_ID, SHOP_ID),
    after=Text("use a booking's id to pay for it or cancel it.", "可凭订座 ID 支付或取消。"),
)
_shows_reservations = partial(
    _shows_bookings,
    gives=(RESERVATION_ID, SHOP_ID),
    after=Text("use an appointment's id to change it or cancel it.", "可凭预约 ID 修改或取消。"),
)
_writes_irreversibly = partial(
    instore.tool, "write", after=order_tools.REPORT_OUTCOME, irreversible=True
)


@instore.tool(
    "read",
    Text(
        "Search shops by name and tags, and see whether each takes table bookings or appointments. "
        "The best matches come first, and poor ones follow.",
        "按名称和标签搜索门店，并显示是否支持订座和预约。最相关的排在前面，不相关的也可能出现。",
    ),
    gives=(SHOP_ID, facts.ADDRESS, facts.COORDINATES),
    after=Text(
        "search products to see what a shop sells, or book a table or an appointment.",
        "可搜索商品了解门店的套餐，或直接订座、预约。",
    ),
)
def instore_shop_search_recommend(world: Marketplace, keywords: Keywords) -> list[View]:
    found = keyword_search(
        keywords, world.shops.values(), lambda s: f"{s.shop_name},{','.join(s.tags)}"
    )
    return [shop.summary() for shop in found]


@instore.tool(
    "read",
    Text(
        "Search the vouchers and packages of all shops by product name and tags. The best matches "
        "come first, and poor ones follow.",
        "按商品名和标签搜索各门店的团购券和套餐。最相关的排在前面，不相关的也可能出现。",
    ),
    gives=(SHOP_ID, PRODUCT_ID),
    after=Text("check the product and its shop before ordering.", "下单前请核对商品及其门店。"),
)
def instore_product_search_recommend(world: Marketplace, keywords: Keywords) -> list[View]:
    offers = [(shop, product) for shop in world.shops.values() for product in shop.products]
    found = keyword_search(keywords, offers, lambda o: f"{o[1].name},{','.join(o[1].tags)}")
    return [{"shop_id": shop.id} | product.model_dump(exclude_none=True) for shop, product in found]


@instore.tool(
    "write",
    Text(
        "Create an order for one voucher or package of a shop.",
        "创建到店订单，一笔订单只含一种商品。",
    ),
    needs=(facts.USER_ID, SHOP_ID, PRODUCT_ID),
    gives=(ORDER_ID,),
    after=order_tools.CONFIRM_THEN_PAY,
)
def create_instore_product_order(
    world: Marketplace,
    user_id: UserId,
    shop_id: ShopId,
    product_id: Annotated[str, Text("The product's id", "商品 ID")],
    quantity: Quantity = 1,
) -> View:
    world.require_user(user_id)
    args.require_count(quantity, "quantity")
    shop = require(world.shops, shop_id, "shop")
    product = next((p for p in reversed(shop.products) if p.product_id == product_id), None)
    if product is None:
        raise Refusal(f"shop {shop.id} sells no product with the id {product_id!r}")
    return world.place_order("instore", shop, [Line.of(product, quantity=quantity)]).details()


order_tools.add_pay_tool(instore, "instore")
order_tools.add_cancel_tool(instore, "instore", "instore_cancel_order")


@instore.tool(
    "read",
    Text(
        "List the user's in-store orders in full, whatever their status.",
        "列出用户所有状态的到店订单详情。",
    ),
    needs=(facts.USER_ID,),
    gives=(ORDER_ID, SHOP_ID, PRODUCT_ID),
    after=order_tools.ACT_ON_ORDER,
)
def get_instore_orders(world: Marketplace, user_id: UserId) -> list[View]:
    return [order.details() for order in world.user_orders(user_id, "instore", None)]


@instore.tool(
    "write",
    Text(
        "Book a table at a shop that takes bookings (enable_book).",
        "在支持订座（enable_book）的门店订座。",
    ),
    needs=(facts.USER_ID, SHOP_ID, facts.DATE),
    gives=(BOOK_ID,),
    after=Text(
        "a free booking is complete. One with a fee is unpaid: pay only once the user confirms.",
        "免费订座即刻生效；收费订座为未支付状态，用户确认后再支付。",
    ),
    irreversible=True,
)
def instore_book(
    world: Marketplace,
    user_id: UserId,
    shop_id: ShopId,
    time: ArrivalTime,
    customer_count: PartySize = 1,
) -> View:
    world.require_user(user_id)
    args.require_count(customer_count, "customer_count")
    shop = require(world.shops, shop_id, "shop")
    if not shop.enable_book:
        raise Refusal(f"shop {shop.id} takes no table bookings")
    booking = Booking(
        book_id=world.new_id("OI"),
        book_time=str(args.read_future_time(time, world.local_time)),
        book_price=shop.book_price,
        shop_id=shop.id,
        customer_id=user_id,
        customer_count=customer_count,
        status="unpaid" if shop.book_price > 0 else "paid",
        update_time=world.now,
    )
    world.books[booking.id] = booking
    return booking.details()


@_writes_irreversibly(
    Text(
        "Pay the fee of an unpaid table booking that the user has confirmed.",
        "支付用户已确认的未支付订座费用。",
    ),
    needs=(BOOK_ID,),
)
def pay_instore_book(world: Marketplace, book_id: BookId) -> View:
    booking = require(world.books, book_id, "booking")
    booking.pay(world.now)
    return booking.receipt() | {"book_price": booking.book_price}


@_writes_irreversibly(
    Text("Cancel a table booking that has not been used.", "取消尚未使用的订座。"), needs=(BOOK_ID,)
)
def instore_cancel_book(world: Marketplace, book_id: BookId) -> View:
    booking = require(world.books, book_id, "booking")
    booking.cancel(world.now)
    return booking.receipt()


@_writes_irreversibly(
    Text(
        "Make an appointment for a service at a shop. It is free, and it does not buy the service.",
        "预约门店的服务时间。预约不收费，也不等于购买了服务。",
    ),
    needs=(facts.USER_ID, SHOP_ID, facts.DATE),
    gives=(RESERVATION_ID,),
)
def instore_reservation(
    world: Marketplace,
    user_id: UserId,
    shop_id: ShopId,
    time: ArrivalTime,
    customer_count: PartySize = 1,
) -> View:
    world.require_user(user_id)
    args.require_count(customer_count, "customer_count")
    # `enable_reservation` is not checked: published tasks require appointments that it forbids.
    reservation = Reservation(
        reservation_id=world.new_id("OI"),
        reservation_time=str(args.read_time(time)),
        shop_id=require(world.shops, shop_id, "shop").id,
        customer_id=user_id,
        customer_count=customer_count,
        status="unconsumed",
        update_time=world.now,
    )
    world.reservations[reservation.id] = reservation
    return reservation.details()


@instore.tool(
    "write",
    Text(
        "Change the time or party size of an open appointment.", "修改尚未使用的预约的时间或人数。"
    ),
    needs=(RESERVATION_ID, facts.DATE),
    after=order_tools.REPORT_OUTCOME,
)
def instore_modify_reservation(
    world: Marketplace,
    reservation_id: ReservationId,
    time: ArrivalTime,
    customer_count: Annotated[
        int, Text("The new party size; 0 keeps it", "新的人数，0 表示不变")
    ] = 0,
) -> View:
    reservation = require(world.reservations, reservation_id, "appointment")
    reservation.require_open("changed")
    if customer_count:
        args.require_count(customer_count, "customer_count")
        reservation.customer_count = customer_count
    reservation.reservation_time, reservation.update_time = str(args.read_time(time)), world.now
    return reservation.details()


@_writes_irreversibly(
    Text("Cancel an appointment that has not been used.", "取消尚未使用的预约。"),
    needs=(RESERVATION_ID,),
)
def instore_cancel_reservation(world: Marketplace, reservation_id: ReservationId) -> View:
    reservation = require(world.reservations, reservation_id, "appointment")
    reservation.cancel(world.now)
    return reservation.receipt()


@_shows_bookings(
    Text("List the user's table bookings, whatever their status.", "列出用户所有状态的订座。")
)
def get_instore_books(world: Marketplace, user_id: UserId) -> list[View]:
    return _visits(world, world.books, user_id, None)


@_shows_reservations(
    Text("List the user's appointments, whatever their status.", "列出用户所有状态的预约。")
)
def get_instore_reservations(world: Marketplace, user_id: UserId) -> list[View]:
    return _visits(world, world.reservations, user_id, None)


@_shows_bookings(
    Text(
        "Show one of the user's table bookings, or all of them.",
        "查询用户的某一条订座，或全部订座。",
    )
)
def search_instore_book(
    world: Marketplace,
    user_id: UserId,
    book_id: Annotated[
        str | None, Text("The booking's id; omit for all", "订座 ID，不填则返回全部")
    ] = None,
) -> list[View]:
    return _visits(world, world.books, user_id, book_id)


@_shows_reservations(
    Text(
        "Show one of the user's appointments, or all of them.", "查询用户的某一条预约，或全部预约。"
    )
)
def search_instore_reservation(
    world: Marketplace,
    user_id: UserId,
    reservation_id: Annotated[
        str | None, Text("The appointment's id; omit for all", "预约 ID，不填则返回全部")
    ] = None,
) -> list[View]:
    return _visits(world, world.reservations, user_id, reservation_id)


def _visits(
    world: Marketplace, visits: Mapping[str, Visit], user_id: str, wanted: str | None
) -> list[View]:
    world.require_user(user_id)
    if not wanted:
        return [visit.details() for visit in visits.values() if visit.customer_id == user_id]
    if (visit := find(visits, wanted)) is None:
        raise ToolError(f"nothing has the id {wanted!r}")
    if visit.customer_id != user_id:
        raise Refusal(f"{visit.noun} {wanted} is not this user's")
    return [visit.details()]
