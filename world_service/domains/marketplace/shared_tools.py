"""The eight tools that every one of the three domains offers."""

from functools import lru_cache
from typing import Annotated

from vitascope.domain import Domain, Refusal, Text, ToolError
from world_service.domains.marketplace import args, facts
from world_service.domains.marketplace.args import Date, Latitude, Longitude
from world_service.domains.marketplace.catalogue import View
from world_service.domains.marketplace.festivals import YEARS, festival_date
from world_service.domains.marketplace.geography import geocode, metres_between, metres_from
from world_service.domains.marketplace.matching import best_match
from world_service.domains.marketplace.order_tools import ACT_ON_ORDER
from world_service.domains.marketplace.world import Marketplace

shared = Domain("marketplace", Marketplace)
_PROVIDER_IDS = facts.PROVIDER_ID.values()
_LEAST_CITY_SCORE = 50


@shared.tool(
    "general",
    Text(
        "Measure the straight-line distance between two points, in metres.",
        "计算两点间的直线距离，单位为米。",
    ),
    needs=(facts.COORDINATES,),
    gives=(facts.DISTANCE,),
    after=Text(
        "compare places by distance, or estimate a travel time.", "可据此比较远近或估算时间。"
    ),
)
def longitude_latitude_to_distance(
    world: Marketplace,
    longitude1: Longitude,
    latitude1: Latitude,
    longitude2: Longitude,
    latitude2: Latitude,
) -> View:
    return {"distance_metres": metres_between(longitude1, latitude1, longitude2, latitude2)}


@shared.tool(
    "general",
    Text("Find the longitude and latitude of an address.", "查询一个地址的经纬度。"),
    needs=(facts.ADDRESS,),
    gives=(facts.COORDINATES,),
    after=Text(
        "check that the matched address is the place you meant, then measure or search from it.",
        "先确认匹配到的地址就是要找的地点，再用于计算距离或搜索周边。",
    ),
)
def address_to_longitude_latitude(
    world: Marketplace, address: Annotated[str, Text("The address, in full", "完整地址")]
) -> View:
    place = geocode(world, address)
    return place.model_dump(exclude={"address"}) | {"matched_address": place.address}


@shared.tool(
    "general",
    Text(
        "Get a city's daily weather, with low and high temperature and humidity, over a range of "
        "dates that includes both ends.",
        "查询某城市在一段日期内（含首尾）每天的天气、最低最高气温和湿度。",
    ),
    needs=(facts.DATE,),
    after=Text(
        "use it where the user's plan depends on the weather.",
        "用户的安排取决于天气时，据此做选择。",
    ),
)
def weather(
    world: Marketplace,
    address: Annotated[str, Text("A city, or an address in it", "城市名或该城市内的地址")],
    date_start: Date,
    date_end: Date,
) -> list[View]:
    first, last = args.read_date(date_start), args.read_date(date_end)
    args.require_text(address, "address")
    city = best_match(address, (day.city for day in world.weather), _LEAST_CITY_SCORE)
    if city is None:
        raise ToolError(f"there is no weather report for {address!r}")
    days = [day for day in world.weather if day.city == city and first <= day.datetime <= last]
    return [
        {"city": city, "date": day.datetime} | day.model_dump(exclude={"city", "datetime"})
        for day in sorted(days, key=lambda day: day.datetime)
    ]


@shared.tool(
    "general",
    Text(
        "Say whether a date is a public holiday in China, and which.",
        "查询某天是否为中国法定节假日，以及是哪个节日。",
    ),
    needs=(facts.DATE,),
    after=Text(
        "use it where the user's plan depends on days off.",
        "用户的安排取决于是否放假时，据此做选择。",
    ),
)
def get_date_holiday_info(world: Marketplace, date: Date) -> str:
    day = args.read_date(date)
    name = _public_holidays(int(day[:4]), world.language).get(day)
    return f"{day} is a public holiday: {name}" if name else f"{day} is not a public holiday."


@lru_cache(maxsize=32)
def _public_holidays(year: int, language: str) -> dict[str, str]:
    import holidays  # Slow to import, and few trials ask.

    locale = "zh_CN" if language == "chinese" else "en_US"
    days = holidays.country_holidays("CN", years=year, language=locale)
    return {day.isoformat(): name for day, name in days.items()}


@shared.tool(
    "general",
    Text(
        "Find the date of a holiday or festival in a given year.", "查询某个节日在指定年份的日期。"
    ),
    gives=(facts.DATE,),
    after=Text("use the date to search or to book.", "可用该日期进行查询或预订。"),
)
def get_holiday_date(
    world: Marketplace,
    year: Annotated[str, Text("The year, as four digits", "四位数的年份")],
    holiday_name: Annotated[str, Text("Such as Mid-Autumn Festival", "节日名称，如中秋节")],
) -> View:
    if year.strip() not in map(str, YEARS):
        raise Refusal(f"year must be from {YEARS[0]} to {YEARS[-1]}")
    name, day = festival_date(holiday_name, int(year), chinese=world.language == "chinese")
    return {"holiday": name, "date": day.isoformat()}


@shared.tool(
    "read",
    Text(
        "Get what is on file about the current user: id, home and work addresses, and habits.",
        "获取当前用户的档案：用户 ID、家庭和工作地址，以及消费习惯。",
    ),
    gives=(facts.USER_ID, facts.ADDRESS),
    after=Text(
        "use it to fill in what the user takes for granted.", "可用来补全用户没有明说的信息。"
    ),
)
def get_user_historical_behaviors(world: Marketplace) -> View:
    return world.user_historical_behaviors or {"user_id": world.user_id} | world.user_profile


@shared.tool(
    "read",
    Text(
        "List all the user's orders in full, of every type and status. Table bookings and "
        "reservations are not orders.",
        "列出用户所有类型、所有状态的订单详情。不含订座和预约。",
    ),
    gives=(facts.USER_ID, *facts.ORDER_ID.values(), *_PROVIDER_IDS, *facts.PRODUCT_ID.values()),
    after=ACT_ON_ORDER,
)
def get_user_all_orders(world: Marketplace) -> list[View]:
    return [order.details() for order in world.orders.values()]


@shared.tool(
    "read",
    Text(
        "List every store, shop, hotel, attraction, flight and train within a distance of a point. "
        "The list is not sorted by distance.",
        "列出某点周围一定距离内的所有商家、门店、酒店、景点、航班和火车。结果不按距离排序。",
    ),
    needs=(facts.COORDINATES,),
    gives=(*_PROVIDER_IDS, facts.ADDRESS, facts.COORDINATES),
    after=Text("look up the products of the ones that fit.", "再查询合适的商家有哪些商品。"),
)
def get_nearby(
    world: Marketplace,
    longitude: Longitude,
    latitude: Latitude,
    range: Annotated[float, Text("The radius, in metres", "半径，单位为米")],
) -> list[View]:
    return [
        provider.summary()
        for provider in world.providers()
        if any(metres_from(place, longitude, latitude) <= range for place in provider.places())
    ]
