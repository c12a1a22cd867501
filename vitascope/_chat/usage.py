"""Logged token counts, in each provider's spelling."""

from typing import Annotated, Any

from pydantic import PlainValidator, TypeAdapter

from vitascope._chat.fields import Fields
from vitascope._chat.lenient import Count, IfReadable
from vitascope._core.tokens import Tokens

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


def logged_tokens(value: Any) -> Tokens:
    """Read a provider's usage object. Raises `ValueError` if it is not one."""
    fields = Fields(value) if isinstance(value, dict) else None
    if fields is None or (fields.left and fields.left.keys().isdisjoint(_INPUT + _OUTPUT)):
        raise ValueError("expected counts of input and output tokens")

    def count(*spellings: str) -> int:
        return _COUNT.validate_python(fields.take(*spellings) or 0)

    # Gateways that use OpenAI's form put the cache back into the input.
    has_openai_form = "prompt_tokens" in fields.left
    fields.lift(*_DETAILS)
    read = count("cache_read_input_tokens")
    written = count("cache_creation_input_tokens", "cache_write_input_tokens")
    sent = count(*_INPUT) + count("tool_use_prompt_token_count")
    thoughts = count("thoughts_token_count")
    return Tokens(sent, count(*_OUTPUT), read or count(*_CACHED), written, thoughts).counted_once(
        count("total_tokens", "total_token_count", "total"),
        cache_apart=bool(read or written) and not has_openai_form,
        reasoning_apart=True,
    )


LoggedTokens = Annotated[Annotated[Tokens, PlainValidator(logged_tokens)] | None, IfReadable]
