"""One model, with the retries, accounting and tracing that every request gets."""

import json
import logging
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

import anyio

from vitascope import _telemetry
from vitascope._core.backoff import GIVE_UP, retry_delay, retry_on
from vitascope._core.errors import PreconditionError
from vitascope._core.text import fingerprint, shorten, well_formed
from vitascope._core.tokens import Tokens
from vitascope._core.usage import known_cost
from vitascope._llm import broken_output
from vitascope._llm.config import ModelEntry
from vitascope._llm.errors import (
    BrokenOutputError,
    ContextOverflowError,
    ModelError,
    RejectedError,
    TransientError,
    UnsupportedError,
    WithheldOutputError,
)
from vitascope._llm.gate import GATE, Send
from vitascope._llm.limits import RequestLimit
from vitascope._llm.negotiation import Negotiation, other_apis_in
from vitascope._llm.parameters import PROBE_MESSAGES, Defaults, Parameters, Prompt
from vitascope._llm.reply import Message, Reply, read_completion, reported_usage
from vitascope._llm.secrets import redact
from vitascope._llm.transport import Completion, Transport
from vitascope.v1.trajectory_pb2 import Sampling, SentParameters, Usage

_LONGEST_ERROR = 400
_REPLY_LIMITS = ("max_tokens", "max_completion_tokens")
_LONG_REPLY_TOKENS = 8192
_NAME_THE_PROVIDER = (
    "To use a stream or the Responses API, name the model as PROVIDER/MODEL, such as "
    "openai/gpt-5.6 or dashscope/qwen3-32b, and give any address as api_base and not base_url"
)
_log = logging.getLogger(__name__)


class ProbeResult(NamedTuple):
    usage: Usage
    sent: SentParameters


class ChatModel:
    def __init__(
        self,
        entry: ModelEntry,
        negotiation: Negotiation,
        transport: Transport,
        limit: RequestLimit | None,
        weights: str = "",
    ) -> None:
        """`weights` is the fingerprint of a model that is hosted here."""
        self._identity = (weights,) if weights else (entry.name, entry.provider_model)
        self.name = entry.name
        self.provider_model, self.endpoint = entry.provider_model, entry.endpoint
        self._entry = entry
        self._negotiation = negotiation
        self._parameters = negotiation.parameters
        self._transport = transport
        self._limit = limit

    @property
    def fingerprint(self) -> str:
        """A hash of its names and parameters. A new address, key or price changes nothing."""
        return fingerprint(*self._identity, self._parameters.canonical)

    def follow(self, sent: SentParameters) -> None:
        """Turn thinking off in the way that another process's probe has found."""
        self._negotiation.adopt_switches(sent)

    async def complete(
        self,
        messages: Sequence[Message],
        usage: Usage,
        *,
        seed: int | None = None,
        tools: Sequence[dict[str, Any]] = (),
        schema: dict[str, Any] | None = None,
    ) -> Reply:
        """Get a reply, retrying what may pass. `usage` grows with each request, even on failure."""
        prompt = Prompt(messages, seed, tools, schema)
        return await self._through_gate(partial(self._negotiated, prompt), prompt, usage)

    async def probe(
        self,
        role: str,
        *,
        tools: Sequence[dict[str, Any]] = (),
        schema: dict[str, Any] | None = None,
    ) -> ProbeResult:
        """Settle the defaults with small requests of the shape that `role` will send."""
        usage, prompt = Usage(), Prompt(PROBE_MESSAGES, 0, tools, schema)

        async def send(spent: Usage) -> Reply:
            reply = await self._negotiated(prompt, spent)
            await self._negotiation.turn_off_thinking(reply, partial(self._send, prompt, spent))
            return reply

        try:
            await self._through_gate(send, prompt, usage)
        except ModelError as error:
            # Only a limit on the reply can make so small a request overflow.
            limited = any(map(self._parameters.own.get, _REPLY_LIMITS))
            if limited or not isinstance(error, ContextOverflowError):
                needs_litellm = self._entry.base_url and other_apis_in(str(error))
                advice = f". {_NAME_THE_PROVIDER}" if needs_litellm else ""
                raise PreconditionError(f"the {role} {error}{advice}") from None
        sent = self._negotiation.record(prompt)
        sent.role, sent.model = role, self.name
        return ProbeResult(usage, sent)

    def usage_of(self, read: int, written: int) -> Usage:
        """What a request of so many tokens would cost."""
        usage = Usage(requests=1)
        self._account(usage, Tokens(read, written), self._transport.price(read, written))
        return usage

    async def _through_gate(self, send: Send, prompt: Prompt, usage: Usage) -> Reply:
        if gate := GATE.get():
            return await gate.pass_through(send, self._ceiling(prompt), usage)
        return await send(usage)

    def _ceiling(self, prompt: Prompt) -> Usage:
        """The most that a request may use: a token for each byte, and a reply up to its limit."""
        request = self._parameters.request(self.provider_model, self._negotiation.defaults, prompt)
        limits = [int(n) for n in map(request.get, _REPLY_LIMITS) if isinstance(n, int | float)]
        written = max((n for n in limits if n > 0), default=_LONG_REPLY_TOKENS)
        return self.usage_of(
            len(json.dumps(request, ensure_ascii=False).encode(errors="replace")), written
        )

    async def _negotiated(self, prompt: Prompt, usage: Usage) -> Reply:
        # Any request may be the first, since a probe reaches only one replica of a service.
        while True:
            defaults = self._negotiation.defaults
            try:
                return await self._send(prompt, usage, defaults)
            except RejectedError as refusal:
                probe = partial(self._send, prompt.as_probe(), usage)
                if not await self._negotiation.revise(defaults, refusal, prompt, probe):
                    raise

    async def _send(self, prompt: Prompt, usage: Usage, defaults: Defaults) -> Reply:
        request = self._parameters.request(self.provider_model, defaults, prompt)
        retried = 0

        async def once() -> Reply:
            async with self._limit.admitted(usage) if self._limit else nullcontext():
                return await self._attempt(request, usage)

        def pause_after(error: TransientError) -> float:
            if retried == self._entry.max_retries:
                return GIVE_UP
            delay = retry_delay(retried, error.retry_after)
            # Before a run there is no progress bar to show that anything is happening.
            level = logging.WARNING if prompt.is_probe else logging.INFO
            _log.log(
                level, "model %r: %s; retrying in %.1f s", self.name, self._cause(error), delay
            )
            return delay

        async def sleep(delay: float) -> None:
            nonlocal retried
            await anyio.sleep(delay)
            _telemetry.record_retry(self._transport.provider, self.provider_model)
            retried += 1
            usage.retries += 1
            usage.retry_wait_seconds += delay

        try:
            return await retry_on(TransientError, once, pause_after, sleep)
        except BrokenOutputError as error:
            return broken_output.as_reply(error.output, prompt.tools)
        except WithheldOutputError as error:
            return broken_output.empty_reply(error.flaw)
        except ModelError as error:
            tries = f" after {retried + 1} tries" if retried else ""
            message = f"model {self.name!r} failed{tries}: {self._cause(error)}"
            raise type(error)(message, status=error.status) from None

    def _cause(self, error: ModelError) -> str:
        return shorten(well_formed(redact(str(error), self._entry)), _LONGEST_ERROR)

    async def _attempt(self, request: dict[str, Any], usage: Usage) -> Reply:
        provider = self._transport.provider
        with _telemetry.chat_span(provider, self.provider_model) as span:
            usage.requests += 1
            try:
                completion = await self._transport.send(request)
            except UnsupportedError:
                usage.requests -= 1
                raise
            if tokens := self._charge(usage, completion):
                _telemetry.record_tokens(span, provider, self.provider_model, *tokens[:2])
            reply = read_completion(completion.body, tokens.reasoning if tokens else 0)
            if not tokens:
                usage.unpriced_replies += known_cost(self.usage_of(1, 1)) != 0  # Unless it is free.
            return reply

    def _charge(self, usage: Usage, completion: Completion) -> Tokens | None:
        reported = reported_usage(completion.body)
        if not (tokens := reported.tokens()):
            return None
        if (cost := reported.cost_usd()) is None and (cost := completion.cost_usd):
            left_out = tokens.output - (reported.completion_tokens or 0)
            cost += (left_out and self._transport.price(0, left_out)) or 0
        self._account(usage, tokens, cost)
        return tokens

    def _account(self, usage: Usage, tokens: Tokens, cost: float | None) -> None:
        usage.input_tokens += tokens.input
        usage.output_tokens += tokens.output
        usage.cached_input_tokens += tokens.cache_read
        prices = self._entry.cost_1m_token_dollar
        if prices and prices.are_stated:
            cost = prices.of(tokens)
        if cost is None:
            usage.unpriced_replies += 1
        else:
            usage.cost_usd += cost


def hosted_model(
    entry: ModelEntry, sampling: Sampling, transport: Transport, weights: str = ""
) -> ChatModel:
    """A model that the caller runs itself."""
    negotiation = Negotiation(Parameters.of(entry, sampling, None), is_fixed=True)
    return ChatModel(entry, negotiation, transport, None, weights)
