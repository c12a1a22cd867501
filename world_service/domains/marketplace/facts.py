"""Facts that tools of more than one domain need or give."""

from vitascope.domain import Fact, Text
from world_service.domains.marketplace.purchases import OrderType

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


def _id(name: str, en: str, zh: str) -> Fact:
    return Fact(f"{name}_id", Text(f"the {en}'s id", f"{zh} ID"))


USER_ID = _id("user", "user", "用户")
PROVIDER_ID = {t: _id(noun.en, noun.en, noun.zh) for t, noun in _PROVIDERS.items()}
PRODUCT_ID = {t: _id(f"{t}_product", f"{n.en} product", f"{n.zh}商品") for t, n in NOUNS.items()}
ORDER_ID = {t: _id(f"{t}_order", f"{n.en} order", f"{n.zh}订单") for t, n in NOUNS.items()}
