"""Distances, and the geocoder over the addresses that one world knows."""

from math import asin, cos, radians, sin, sqrt

from rapidfuzz import fuzz

from vitascope.domain import ToolError
from world_service.domains.marketplace.args import require_text
from world_service.domains.marketplace.catalogue import Location
from world_service.domains.marketplace.matching import best_match
from world_service.domains.marketplace.world import Marketplace

_EARTH_RADIUS_METRES = 6_371_000
_LEAST_PARTIAL_SCORE = 30
_LEAST_WHOLE_SCORE = 20


def metres_between(lon1: float, lat1: float, lon2: float, lat2: float) -> int:
    lon1, lat1, lon2, lat2 = map(radians, (lon1, lat1, lon2, lat2))
    haversine = sin((lat2 - lat1) / 2) ** 2 + cos(lat1) * cos(lat2) * sin((lon2 - lon1) / 2) ** 2
    return round(2 * _EARTH_RADIUS_METRES * asin(sqrt(min(max(haversine, 0), 1))))


def metres_from(place: Location, longitude: float, latitude: float) -> int:
    return metres_between(place.longitude, place.latitude, longitude, latitude)


def geocode(world: Marketplace, address: str) -> Location:
    require_text(address, "address")
    places = [
        *world.location,
        *(order.location for order in world.seeded_orders() if order.location),
        *(place for provider in world.providers() for place in provider.places()),
    ]
    known = {place.address: place for place in places}
    best = best_match(address, known, _LEAST_PARTIAL_SCORE)
    if best is None or round(fuzz.ratio(address, best)) < _LEAST_WHOLE_SCORE:
        raise ToolError(f"no known place matches {address!r}")
    return known[best]
