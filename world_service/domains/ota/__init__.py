"""Travel: hotels, attractions, flights and trains."""

from world_service.domains.ota import orders, search  # noqa: F401  They add the tools.
from world_service.domains.ota.domain import ota

__all__ = ["ota"]
