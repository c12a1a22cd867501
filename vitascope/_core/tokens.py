"""A reply's tokens, each counted once, whichever way its provider adds them up."""

from typing import NamedTuple

from vitascope.v1.trajectory_pb2 import Usage


class Tokens(NamedTuple):
    """Counts of tokens. The cache is part of `input`, and reasoning is part of `output`."""

    input: int
    output: int
    cache_read: int = 0
    cache_write: int = 0
    reasoning: int = 0

    def counted_once(
        self, total: int, *, cache_apart: bool = False, reasoning_apart: bool = False
    ) -> "Tokens":
        """Correct counts as a provider reported them, which may leave out the cache or reasoning.

        Anthropic and Bedrock leave the cache out of the input. Gemini and xAI leave reasoning out
        of the output. The reported total, if it is not 0, outranks what the caller assumes.
        """
        sent, made, cache = self.input, self.output, self.cache_read + self.cache_write
        if total:
            rest = total - sent - made
            cache_apart = rest != self.reasoning and rest in (cache, cache + self.reasoning)
        if cache_apart or cache > sent:
            sent += cache
        left_out = max(total - sent - made, 0) if sent else 0
        if not left_out and (self.reasoning > made or (reasoning_apart and not (total and sent))):
            left_out = self.reasoning
        return self._replace(
            input=sent, output=made + left_out, reasoning=self.reasoning or left_out
        )

    def as_usage(self, cost: float | None = None) -> Usage:
        """One logged request. A cost of 0 means that the log has no price."""
        return Usage(
            requests=1,
            input_tokens=self.input,
            output_tokens=self.output,
            cached_input_tokens=self.cache_read,
            cost_usd=cost or None,
            unpriced_replies=0 if cost else 1,
        )
