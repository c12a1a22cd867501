"""The travel domain, and the four kinds of thing that it sells."""

from typing import Annotated

from vitascope.domain import Domain, Text
from world_service.domains.marketplace.shared_tools import shared
from world_service.domains.marketplace.world import Marketplace

ota = Domain("ota", Marketplace, includes=shared)

HotelId = Annotated[str, Text("The hotel's id", "酒店 ID")]
AttractionId = Annotated[str, Text("The attraction's id", "景点 ID")]
FlightId = Annotated[str, Text("The flight's id, not its number", "航班 ID，不是航班号")]
TrainId = Annotated[str, Text("The train's id, not its number", "火车 ID，不是车次")]
