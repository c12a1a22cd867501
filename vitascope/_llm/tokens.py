"""A reply's tokens, each counted once, whichever way its provider adds them up."""

from typing import Annotated, Any, NamedTuple

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, Field, NonNegativeInt

_Count = Annotated[NonNegativeInt, BeforeValidator(lambda count: count or 0)]


class Tokens(NamedTuple):
    input: int
    output: int
    cache_read: int = 0
    """Part of `input`."""
    cache_write: int = 0
    """Part of `input`."""
    reasoning: int = 0
    """Part of `output`."""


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
        """None if the reply gives no counts."""
        if self.prompt_tokens is None and self.completion_tokens is None:
            return None
        read, written = self.prompt_tokens or 0, self.completion_tokens or 0
        cache_read = self.cached or self.cache_read
        in_cache = cache_read + self.cache_write
        # Gateways for Anthropic leave the cache out of the prompt's count, as Anthropic does.
        if in_cache > read or read + in_cache + written == self.total_tokens:
            read += in_cache
        # xAI and Gemini have reasoning in the total, and not in the completion's count.
        left_out = max(self.total_tokens - read - written, 0)
        if not left_out and self.reasoning > written:
            left_out = self.reasoning
        reasoning = self.reasoning or left_out
        return Tokens(read, written + left_out, cache_read, self.cache_write, reasoning)

    def cost_usd(self) -> float | None:
        """What OpenRouter charged. With the user's own key, the provider's charge is extra."""
        charges = [self.cost, self.upstream_cost] if self.is_byok else [self.cost]
        if all(type(charge) in (int, float) and 0 <= charge < 1e6 for charge in charges):
            return float(sum(charges))
        return None
