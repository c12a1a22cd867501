"""Token counts in each provider's spelling, with every token counted once."""

from typing import Any

from pydantic import BaseModel, TypeAdapter, model_validator

from vitascope._chat.fields import Fields
from vitascope._chat.lenient import Count
from vitascope.v1 import trajectory_pb2 as pb

_INPUT = ("prompt_tokens", "input_tokens", "prompt_token_count", "prompt_eval_count", "input")
_OUTPUT = ("completion_tokens", "output_tokens", "candidates_token_count", "eval_count", "output")
_DETAILS = ("prompt_tokens_details", "input_tokens_details", "input_token_details")
_CACHED = (
    "cached_tokens",
    "cached_input_tokens",
    "cached_content_token_count",
    "prompt_cache_hit_tokens",
    "cache_read_tokens",
    "cache_read",
)
_COUNT: TypeAdapter[int] = TypeAdapter(Count)


class Tokens(BaseModel):
    input: Count = 0
    """With those that were read from the cache or written to it."""
    output: Count = 0
    """With reasoning."""
    cached: Count = 0

    @model_validator(mode="before")
    @classmethod
    def _counted_once(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        fields = Fields(value)
        if fields.left and fields.left.keys().isdisjoint(_INPUT + _OUTPUT):
            raise ValueError("expected counts of input and output tokens")

        def count(*spellings: str) -> int:
            return _COUNT.validate_python(fields.take(*spellings) or 0)

        has_openai_form = "prompt_tokens" in fields.left
        fields.lift(*_DETAILS)
        sent, made = count(*_INPUT) + count("tool_use_prompt_token_count"), count(*_OUTPUT)
        total = count("total_tokens", "total_token_count", "total")
        read = count("cache_read_input_tokens")
        apart = read + count("cache_creation_input_tokens", "cache_write_input_tokens")
        cached = read or count(*_CACHED)
        # Anthropic and Bedrock leave the cache out of the input. Gateways put it back in.
        if apart > sent or not (has_openai_form or total == sent + made):
            sent += apart
        if cached > sent:
            sent += cached
        # Some providers count reasoning only in the total.
        made = max(made, total - sent) if total and sent else made + count("thoughts_token_count")
        return {"input": sent, "output": made, "cached": cached}

    def as_usage(self, cost: float | None = None) -> pb.Usage:
        return pb.Usage(
            requests=1,
            input_tokens=self.input,
            output_tokens=self.output,
            cached_input_tokens=self.cached,
            cost_usd=cost or None,
            unpriced_replies=0 if cost else 1,
        )
