"""What a way of reaching models must do."""

from typing import Any, NamedTuple, Protocol


class Completion(NamedTuple):
    body: Any
    """The response in OpenAI's chat-completion form, not yet checked."""
    cost_usd: float | None = None
    """The price of this reply, if the transport knows it."""


class Transport(Protocol):
    provider: str

    async def send(self, request: dict[str, Any]) -> Completion:
        """Send one request, once. Any failure is a `ModelError`."""
        ...

    def price(self, read: int, written: int) -> float | None:
        """What so many tokens cost, if the transport knows."""
        ...
