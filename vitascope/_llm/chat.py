"""One model, with the retries, accounting and tracing that every request gets."""

import json
import logging
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from itertools import count
from typing import Any

import anyio

from vitascope import _telemetry
from vitascope._backoff import retry_delay
from vitascope._errors import PreconditionError
from vitascope._llm.config import ModelEntry
from vitascope._llm.errors import ContextOverflowError, ModelError, TransientError
from vitascope._llm.gate import GATE
from vitascope._llm.limits import RequestLimit
from vitascope._llm.reply import Message, Reply, TokenCounts, read_completion
from vitascope._llm.secrets import is_secret, redact
from vitascope._llm.transport import Transport
from vitascope._text import fingerprint, shorten, well_formed
from vitascope._usage import known_cost
from vitascope.v1.trajectory_pb2 import Usage

PROBE_TEXT = 'Reply with this JSON: {"ok": true}'
_LONGEST_ERROR = 400
_REPLY_LIMITS = ("max_tokens", "max_completion_tokens")
_LONG_REPLY_TOKENS = 8192
_log = logging.getLogger(__name__)


class ChatModel:
    def __init__(
        self,
        entry: ModelEntry,
        parameters: dict[str, Any],
        transport: Transport,
        limit: RequestLimit | None,
        weights: str = "",
    ) -> None:
        """`weights` is the fingerprint of a model that is hosted here."""
        self._identity = (weights,) if weights else (entry.name, entry.provider_model)
        self.name = entry.name
        self.provider_model, self.endpoint = entry.provider_model, entry.endpoint
        self._entry = entry
        self._parameters = parameters
        self._transport = transport
        self._limit = limit

    @property
    def fingerprint(self) -> str:
        """Covers its names and parameters. A new address, key or price changes nothing."""
        shaping = {name: value for name, value in self._parameters.items() if not is_secret(name)}
        # Through float, so that a temperature of 0 and of 0.0 are the same.
        canonical = json.loads(json.dumps(shaping), parse_int=float)
        return fingerprint(*self._identity, json.dumps(canonical, sort_keys=True))

    async def complete(
        self,
        messages: Sequence[Message],
        usage: Usage,
        *,
        seed: int | None = None,
        tools: Sequence[dict[str, Any]] = (),
        schema: dict[str, Any] | None = None,
        retry_log_level: int = logging.INFO,
    ) -> Reply:
        """Get a reply, retrying what may pass. `usage` grows with each request, even on failure."""
        request = self._request(messages, seed, tools, schema)
        if gate := GATE.get():
            send = partial(self._with_retries, request, retry_log_level)
            return await gate.pass_through(send, self._ceiling(request), usage)
        return await self._with_retries(request, retry_log_level, usage)

    async def _with_retries(
        self, request: dict[str, Any], retry_log_level: int, usage: Usage
    ) -> Reply:
        retries = count()
        while True:
            try:
                async with self._limit.admitted(usage) if self._limit else nullcontext():
                    return await self._attempt(request, usage)
            except ModelError as error:
                retried = next(retries)
                cause = shorten(well_formed(redact(str(error), self._entry)), _LONGEST_ERROR)
                if not isinstance(error, TransientError) or retried == self._entry.max_retries:
                    tries = f" after {retried + 1} tries" if retried else ""
                    raise type(error)(f"model {self.name!r} failed{tries}: {cause}") from None
                delay = retry_delay(retried, error.retry_after)
            _log.log(retry_log_level, "model %r: %s; retrying in %.1f s", self.name, cause, delay)
            await anyio.sleep(delay)
            _telemetry.record_retry(self._transport.provider, self._entry.provider_model)
            usage.retries += 1
            usage.retry_wait_seconds += delay

    async def probe(
        self,
        role: str,
        *,
        tools: Sequence[dict[str, Any]] = (),
        schema: dict[str, Any] | None = None,
    ) -> Usage:
        """Send one small request of the shape that `role` will send."""
        usage = Usage()
        messages = [{"role": "user", "content": PROBE_TEXT}]
        try:
            await self.complete(
                messages, usage, seed=0, tools=tools, schema=schema, retry_log_level=logging.WARNING
            )
        except ModelError as error:
            # Only a limit on the reply can make so small a request overflow.
            limited = any(map(self._parameters.get, _REPLY_LIMITS))
            if limited or not isinstance(error, ContextOverflowError):
                raise PreconditionError(f"the {role} {error}") from None
        return usage

    def usage_of(self, read: int, written: int) -> Usage:
        """What a request of so many tokens would cost."""
        usage = Usage(requests=1)
        self._account(
            usage,
            TokenCounts(prompt_tokens=read, completion_tokens=written),
            self._transport.price(read, written),
        )
        return usage

    def _ceiling(self, request: dict[str, Any]) -> Usage:
        """No token is shorter than a byte. A reply with no limit is taken to be a long one."""
        limits = [int(n) for n in map(request.get, _REPLY_LIMITS) if isinstance(n, int | float)]
        written = max((n for n in limits if n > 0), default=_LONG_REPLY_TOKENS)
        return self.usage_of(
            len(json.dumps(request, ensure_ascii=False).encode(errors="replace")), written
        )

    def _request(
        self,
        messages: Sequence[Message],
        seed: int | None,
        tools: Sequence[dict[str, Any]],
        schema: dict[str, Any] | None,
    ) -> dict[str, Any]:
        request: dict[str, Any] = {"seed": seed}
        if tools:
            request["tool_choice"] = "auto"
        if schema:
            named = {"name": "answer", "strict": True, "schema": schema}
            request["response_format"] = {"type": "json_schema", "json_schema": named}
        request |= self._parameters
        request |= {
            "model": self._entry.provider_model,
            "messages": messages,
            "tools": tools or None,
        }
        return {name: value for name, value in request.items() if value is not None}

    async def _attempt(self, request: dict[str, Any], usage: Usage) -> Reply:
        with _telemetry.chat_span(self._transport.provider, self._entry.provider_model) as span:
            usage.requests += 1
            completion = await self._transport.send(request)
            reply, tokens = read_completion(completion.body)
            if tokens is None or (tokens.prompt_tokens, tokens.completion_tokens) == (None, None):
                usage.unpriced_replies += known_cost(self.usage_of(1, 1)) != 0  # Unless it is free.
            else:
                read, written = self._account(usage, tokens, completion.cost_usd)
                _telemetry.record_tokens(
                    span, self._transport.provider, self._entry.provider_model, read, written
                )
            return reply

    def _account(self, usage: Usage, tokens: TokenCounts, cost: float | None) -> tuple[int, int]:
        read, written = tokens.prompt_tokens or 0, tokens.completion_tokens or 0
        details = tokens.prompt_tokens_details
        cached = min((details and details.cached_tokens) or 0, read)
        usage.input_tokens += read
        usage.output_tokens += written
        usage.cached_input_tokens += cached
        prices = self._entry.cost_1m_token_dollar
        if prices and prices.are_stated:
            cost = prices.of(read, cached, written)
        if cost is None:
            usage.unpriced_replies += 1
        else:
            usage.cost_usd += cost
        return read, written
