"""The domains that ship with Vitascope."""

from world_service.domains.delivery import delivery
from world_service.domains.dining import dining
from world_service.domains.instore import instore
from world_service.domains.ota import ota

BUILT_IN = (dining, delivery, instore, ota)
# Raise a domain's version when a call's result or effect changes. Runs across it do not compare.
VERSIONS = {dining: 1, delivery: 1, instore: 1, ota: 1}
