"""Finding which of our defaults a provider accepts, by sending it small requests.

Providers word their refusals in many ways and often name no parameter, so a default is given up
only when a request fails with it and succeeds without it. The user's parameters are in every one.
"""

import json
import re
from collections.abc import Awaitable, Callable, Iterator
from typing import Any

import anyio

from vitascope._core.text import fingerprint, to_json
from vitascope._llm import thinking
from vitascope._llm.errors import RejectedError
from vitascope._llm.parameters import WITH_SCHEMA, Defaults, Parameters, Prompt
from vitascope._llm.reply import Reply
from vitascope.v1.trajectory_pb2 import Sampling, SentParameters

Probe = Callable[[Defaults], Awaitable[Reply]]

_NO_ACCESS = (401, 402, 403)
_ABOUT_REASONING = re.compile("think|reason", re.IGNORECASE)
_OTHER_APIS = {"stream": re.compile(r"\b(non-)?stream"), "responses_api": re.compile("/responses")}
# Any other key of an entry may hold an address or a credential.
_RECORDED = {
    *Sampling.DESCRIPTOR.fields_by_name,
    *thinking.SWITCH_NAMES,
    *("response_format", "tool_choice", "parallel_tool_calls", *_OTHER_APIS),
}


class Negotiation:
    """The defaults in force for one configuration of one model, shared by its requests."""

    def __init__(
        self, parameters: Parameters, *, has_other_apis: bool = False, is_fixed: bool = False
    ) -> None:
        """`is_fixed` is for a model that is hosted here, which takes every default."""
        self._is_fixed = is_fixed
        self.parameters = parameters
        self.defaults = parameters.defaults
        self._has_checked_thinking = parameters.think is not False
        self._has_other_apis = has_other_apis
        self._still_reasons = False
        self._accepted_shapes: set[str] = set()
        self._lock = anyio.Lock()

    async def revise(
        self, refused: Defaults, refusal: RejectedError, prompt: Prompt, probe: Probe
    ) -> bool:
        """Look for the cause of a refusal among the defaults. True if they have changed."""
        if self._is_fixed or refusal.status in _NO_ACCESS:
            return False
        async with self._lock:
            shape = fingerprint(to_json([prompt.tools, prompt.schema]))
            if self.defaults is refused and shape not in self._accepted_shapes:
                if prompt.is_probe or not await _reply(probe, refused):
                    found = await self._search(prompt, probe)
                    self.defaults = refused if found == refused else found
                self._accepted_shapes.add(shape)
            return self.defaults is not refused

    async def turn_off_thinking(self, reply: Reply, probe: Probe) -> None:
        """If `reply` shows reasoning that was not asked for, look for a switch that stops it."""
        async with self._lock:
            if self._has_checked_thinking:
                return
            self._still_reasons = reply.has_reasoned
            for switch in self._unused_switches(self.defaults) if reply.has_reasoned else ():
                answer = await _reply(probe, self.defaults | switch)
                if answer and not answer.has_reasoned:
                    self.defaults, self._still_reasons = switch | self.defaults, False
                    break
            self._has_checked_thinking = True

    def adopt_switches(self, record: SentParameters) -> None:
        if self._has_checked_thinking:
            return
        sent = json.loads(record.parameters_json)
        self.defaults = {n: v for n, v in self.defaults.items() if n not in thinking.SWITCH_NAMES}
        for switch in self._unused_switches(self.defaults):
            if all(sent.get(name) == value for name, value in switch.items()):
                self.defaults = switch | self.defaults
        self._has_checked_thinking = True

    def record(self, prompt: Prompt) -> SentParameters:
        """What a request of this shape carries."""
        sent = self.parameters.with_defaults(self.defaults, prompt)
        first = self.parameters.defaults
        return SentParameters(
            parameters_json=to_json({name: v for name, v in sent.items() if name in _RECORDED}),
            refused=[n for n, v in first.items() if prompt.uses(n) and self.defaults.get(n) != v],
            still_reasons=self._still_reasons,
        )

    async def _search(self, prompt: Prompt, probe: Probe) -> Defaults:
        """Start from the least that is accepted, and put each default back in turn."""
        kept = await self._least(probe)
        for name, value in self.defaults.items():
            if name in kept:
                continue
            options = list(_options(name, value))
            while options:
                tried = kept | options.pop(0)
                if not (refusal := prompt.uses(name) and await _refusal(probe, tried)):
                    kept = tried
                    break
                options[:0] = [tried | api for api in self._other_apis(str(refusal), tried)]
        return kept

    async def _least(self, probe: Probe) -> Defaults:
        """Nothing at all, or else the additions that the provider's refusals ask for."""
        least: Defaults = {}
        refusal = await _refusal(probe, least)
        while refusal:
            for remedy in self._remedies(str(refusal), least):
                again = await _refusal(probe, least | remedy)
                if not again or remedy.keys().isdisjoint(thinking.SWITCH_NAMES):
                    least, refusal = least | remedy, again
                    break
            else:
                raise refusal
        return least

    def _remedies(self, complaint: str, tried: Defaults) -> Iterator[Defaults]:
        limit = (self.parameters.own | tried).get("max_tokens")
        if limit and "max_completion_tokens" in complaint:
            yield {"max_tokens": None, "max_completion_tokens": limit}
        if _ABOUT_REASONING.search(complaint) and not self.parameters.think:
            yield from self._unused_switches(tried)
        yield from self._other_apis(complaint, tried)

    def _other_apis(self, complaint: str, tried: Defaults) -> list[Defaults]:
        named = other_apis_in(complaint) if self._has_other_apis else []
        return [{name: True} for name in named if name not in tried]

    def _unused_switches(self, defaults: Defaults) -> list[Defaults]:
        if thinking.has_switch(self.parameters.own):
            return []
        taken = self.parameters.own | defaults
        return [switch for switch in thinking.OFF_SWITCHES if taken.keys().isdisjoint(switch)]


def other_apis_in(complaint: str) -> list[str]:
    """The ways of calling a model that a refusal asks for, and that only litellm has."""
    return [name for name, words in _OTHER_APIS.items() if words.search(complaint)]


def _options(name: str, value: Any) -> Iterator[Defaults]:
    yield {name: value}
    if value is WITH_SCHEMA:
        yield {name: {"type": "json_object"}}


async def _reply(probe: Probe, defaults: Defaults) -> Reply | None:
    try:
        return await probe(defaults)
    except RejectedError:
        return None


async def _refusal(probe: Probe, defaults: Defaults) -> RejectedError | None:
    try:
        await probe(defaults)
    except RejectedError as refusal:
        return refusal
    return None
