"""What a host needs of the user simulator."""

from user_sim_service.service import UserSimService

__all__ = ["UserSimService"]
