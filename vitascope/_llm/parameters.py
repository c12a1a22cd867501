"""Which parameters a model's requests carry, and which of them are ours to give up."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from vitascope._core.errors import InputError
from vitascope._llm import thinking
from vitascope._llm.config import ModelEntry
from vitascope._llm.reply import Message
from vitascope._llm.secrets import is_secret
from vitascope.v1.trajectory_pb2 import Sampling

Defaults = dict[str, Any]
"""Our own parameters. The seed and the schema are placeholders, which each request fills in."""

_PROBE_TEXT = (
    'Reply with this JSON: {"ok": true}\n'
    "If you were given a schema that forbids it, give the shortest answer that fits the schema."
)
PROBE_MESSAGES = [{"role": "user", "content": _PROBE_TEXT}]
WITH_SCHEMA = {"type": "json_schema"}
_SEED = "the trial's"
_PER_REQUEST = {"response_format": WITH_SCHEMA, "tool_choice": "auto", "seed": _SEED}


class Prompt(NamedTuple):
    """What differs from one request to the next."""

    messages: Sequence[Message]
    seed: int | None
    tools: Sequence[dict[str, Any]]
    schema: dict[str, Any] | None

    @property
    def is_probe(self) -> bool:
        return self.messages is PROBE_MESSAGES

    def as_probe(self) -> "Prompt":
        return self._replace(messages=PROBE_MESSAGES)

    def uses(self, default: str) -> bool:
        needs = {"tool_choice": self.tools, "response_format": self.schema}
        return bool(needs.get(default, True))


@dataclass(frozen=True)
class Parameters:
    own: dict[str, Any]
    """What the user set. It is always sent, except that None leaves a parameter out."""
    defaults: Defaults
    """What we add, the most valuable first, unless the provider refuses it."""
    think: bool | None

    @classmethod
    def of(cls, entry: ModelEntry, sampling: Sampling, think: bool | None) -> "Parameters":
        """Combine the entry's and the caller's. `think` None leaves reasoning as configured."""
        own = entry.parameters
        own.pop("stream", None)
        if entry.base_url and isinstance(own.get("extra_body"), dict):
            own |= own.pop("extra_body")  # As OpenAI's own client does.
        if think is False:
            if sampling.reasoning_effort not in ("", *thinking.NO_EFFORT):
                raise InputError(
                    "an agent with a reasoning_effort thinks, so it needs --enable-think"
                )
            own = thinking.turned_off(own)
        # A whole file's temperature of 0 only repeats our default, and a flag outranks an entry's.
        restated = own.get("temperature") == 0 and (think or entry.inherits("temperature"))
        if restated:
            del own["temperature"]
        own |= {field.name: value for field, value in sampling.ListFields()}
        defaults = {}
        if think is not None and not thinking.has_switch(own):
            defaults = thinking.first_switch(entry, on=think)
        # Providers that reason on request refuse any temperature but their own while they do.
        reasons = thinking.asks_for_reasoning(own | defaults if think else own)
        if restated or entry.base_url or not reasons:
            defaults["temperature"] = 0
        defaults |= _PER_REQUEST
        return cls(own, {name: v for name, v in defaults.items() if name not in own}, think)

    @property
    def canonical(self) -> str:
        """Text that identifies the configuration, whatever a provider turns out to accept."""
        fixed = {name: v for name, v in self.defaults.items() if name not in _PER_REQUEST}
        shaping = {name: v for name, v in (fixed | self.own).items() if not is_secret(name)}
        # Through float, so that a temperature of 0 and of 0.0 are the same.
        return json.dumps(json.loads(json.dumps(shaping), parse_int=float), sort_keys=True)

    def with_defaults(self, defaults: Defaults, prompt: Prompt) -> dict[str, Any]:
        """The parameters of such a request, with the placeholders still in them."""
        # A default outranks the user only to give their limit on tokens its newer name.
        chosen = self.own | {name: v for name, v in defaults.items() if prompt.uses(name)}
        return {name: value for name, value in chosen.items() if value is not None}

    def request(self, model: str, defaults: Defaults, prompt: Prompt) -> dict[str, Any]:
        request = self.with_defaults(defaults, prompt)
        if request.get("seed") is _SEED:
            request["seed"] = prompt.seed
        if request.get("response_format") is WITH_SCHEMA:
            named = {"name": "answer", "strict": True, "schema": prompt.schema}
            request["response_format"] = WITH_SCHEMA | {"json_schema": named}
        request |= {"model": model, "messages": prompt.messages, "tools": prompt.tools or None}
        return {name: value for name, value in request.items() if value is not None}
