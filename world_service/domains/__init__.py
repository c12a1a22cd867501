"""The domains that ship with Vitascope."""

from world_service.domains.delivery import delivery
from world_service.domains.dining import dining
from world_service.domains.instore import instore
from world_service.domains.ota import ota

BUILT_IN = (dining, delivery, instore, ota)
