"""The tokens and the cost that a chat completion reports."""

from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, Field, NonNegativeInt

from vitascope._core.tokens import Tokens

_Count = Annotated[NonNegativeInt, BeforeValidator(lambda count: count or 0)]


def _at(*paths: str) -> Any:
    return Field(0, validation_alias=AliasChoices(*(AliasPath(*p.split(".")) for p in paths)))


class ReportedUsage(BaseModel):
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None
    total_tokens: _Count = 0
    cached: _Count = _at("prompt_tokens_details.cached_tokens")
    cache_read: _Count = _at("prompt_cache_hit_tokens", "cache_read_input_tokens", "cached_tokens")
    cache_write: _Count = _at(
        "cache_creation_input_tokens", "prompt_tokens_details.cache_write_tokens"
    )
    reasoning: _Count = _at("completion_tokens_details.reasoning_tokens", "reasoning_tokens")
    cost: Any = None
    is_byok: Any = None
    upstream_cost: Any = _at("cost_details.upstream_inference_cost")

    def tokens(self) -> Tokens | None:
        """The reply's tokens, or None if it gives no counts."""
        if self.prompt_tokens is None and self.completion_tokens is None:
            return None
        made, cached = self.completion_tokens or 0, self.cached or self.cache_read
        sent = self.prompt_tokens or max(self.total_tokens - made, 0)
        reported = Tokens(sent, made, cached, self.cache_write, self.reasoning)
        return reported.counted_once(self.total_tokens)

    def cost_usd(self) -> float | None:
        """What OpenRouter charged. With the user's own key, the provider's charge is extra."""
        charges = [self.cost, self.upstream_cost] if self.is_byok else [self.cost]
        if all(type(charge) in (int, float) and 0 <= charge < 1e6 for charge in charges):
            return float(sum(charges))
        return None
