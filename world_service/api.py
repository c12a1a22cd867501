"""What a host needs of the world service."""

from world_service.service import WorldService

__all__ = ["WorldService"]
