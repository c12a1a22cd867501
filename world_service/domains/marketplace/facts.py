"""Facts that tools of more than one domain need or give."""

from vitascope.domain import Fact, Text
from world_service.domains.marketplace.purchases import OrderType

USER_ID = Fact("user_id", Text("the user's id", "用户 ID"))
ADDRESS = Fact("address", Text("a full address", "完整地址"))
COORDINATES = Fact("coordinates", Text("longitude and latitude", "经纬度"))
DISTANCE = Fact("distance", Text("a distance in metres", "以米为单位的距离"))
DATE = Fact("date", Text("an exact date", "确切的日期"))

NOUNS: dict[OrderType, Text] = {
    "delivery": Text("delivery", "外卖"),
    "instore": Text("in-store", "到店"),
    "hotel": Text("hotel", "酒店"),
    "attraction": Text("attraction", "景点"),
    "flight": Text("flight", "航班"),
    "train": Text("train", "火车"),
}
_PROVIDERS = NOUNS | {"delivery": Text("store", "外卖商家"), "instore": Text("shop", "门店")}

PROVIDER_ID = {
    order_type: Fact(f"{noun.en}_id", Text(f"the {noun.en}'s id", f"{noun.zh} ID"))
    for order_type, noun in _PROVIDERS.items()
}
PRODUCT_ID = {
    order_type: Fact(
        f"{order_type}_product_id", Text(f"the {noun.en} product's id", f"{noun.zh}商品 ID")
    )
    for order_type, noun in NOUNS.items()
}
ORDER_ID = {
    order_type: Fact(
        f"{order_type}_order_id", Text(f"the {noun.en} order's id", f"{noun.zh}订单 ID")
    )
    for order_type, noun in NOUNS.items()
}
