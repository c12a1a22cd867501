"""The tokens that spans report, each counted once."""

from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from pydantic import TypeAdapter

from vitascope._chat.lenient import Count, Dollars, inner, parsed
from vitascope._chat.usage import logged_tokens
from vitascope._core.tokens import Tokens
from vitascope._core.usage import add_usage
from vitascope._formats.traces.spans import Span
from vitascope.v1 import trajectory_pb2 as pb

_GEN_AI, _OPENINFERENCE, _AI_SDK = "gen_ai.usage.", "llm.token_count.", "ai.usage."
_KEYS = {
    "input": (
        *(_GEN_AI + key for key in ("input_tokens", "prompt_tokens")),
        *(_OPENINFERENCE + "prompt", _AI_SDK + "inputTokens", _AI_SDK + "promptTokens"),
    ),
    "output": (
        *(_GEN_AI + key for key in ("output_tokens", "completion_tokens")),
        *(_OPENINFERENCE + "completion", _AI_SDK + "outputTokens", _AI_SDK + "completionTokens"),
    ),
    "total": (
        *(_GEN_AI + "total_tokens", "llm.usage.total_tokens"),
        *(_OPENINFERENCE + "total", _AI_SDK + "totalTokens"),
    ),
    "read": (
        *(_GEN_AI + key for key in ("cache_read.input_tokens", "cache_read_input_tokens")),
        *(_GEN_AI + key for key in ("input_tokens.cached", "details.cache_read_tokens")),
        _OPENINFERENCE + "prompt_details.cache_read",
        *(_AI_SDK + key for key in ("inputTokenDetails.cacheReadTokens", "cachedInputTokens")),
    ),
    "written": (
        *(_GEN_AI + key for key in ("cache_creation.input_tokens", "cache_creation_input_tokens")),
        *(_GEN_AI + key for key in ("cache_write.input_tokens", "cache_write_input_tokens")),
        _OPENINFERENCE + "prompt_details.cache_write",
        _AI_SDK + "inputTokenDetails.cacheWriteTokens",
    ),
    "reasoning": (
        *(_GEN_AI + key for key in ("reasoning.output_tokens", "reasoning_tokens")),
        *(_OPENINFERENCE + "completion_details.reasoning", _AI_SDK + "reasoningTokens"),
    ),
}
_COUNTS = TypeAdapter(dict[str, Count | None])
_DOLLARS: TypeAdapter[float | None] = TypeAdapter(Dollars)


def usage_of(span: Span) -> pb.Usage | None:
    """A span's usage, or None if it has no counts that can be read."""
    try:
        tokens = tokens_of(span)
    except ValueError:
        return None
    costs = parsed(span.first("langfuse.observation.cost_details"))
    cost = inner(costs, "total") or span.first("llm.cost.total", _GEN_AI + "cost")
    return (
        tokens.as_usage(_DOLLARS.validate_python(cost)) if tokens.input or tokens.output else None
    )


def tokens_of(span: Span) -> Tokens:
    stated = _counts({name: span.first(*keys) for name, keys in _KEYS.items()})
    if stated["input"] or stated["output"]:
        return _once(stated | _of_provider(span), are_apart=False)
    details = parsed(span.first("langfuse.observation.usage_details")) or {}
    if not (isinstance(details, dict) and details.keys() & {"input", "output"}):
        return logged_tokens(details)  # In the provider's own spelling.
    return _once(_of_langfuse(details), are_apart=True)


def total_usage(spans: Sequence[Span]) -> pb.Usage:
    """The usage of all requests, even inside tools. One that two layers report counts once."""
    total, last, last_spent = pb.Usage(), None, pb.Usage()
    for span, spent in _of_requests(spans).items():
        if not (last and last.encloses(span) and _tokens(last_spent) == _tokens(spent)):
            add_usage(total, spent)
        last, last_spent = span, spent
    if not last:  # An agent's span has the sum of its requests.
        agents = {s: u for s in spans if s.kind == "agent" and (u := usage_of(s))}
        for span, spent in agents.items():
            if agents.keys().isdisjoint(span.ancestors()):
                add_usage(total, spent)
    return total


def _of_requests(spans: Sequence[Span]) -> dict[Span, pb.Usage]:
    """Each request's usage. A span around others replaces them only if it knows more."""
    counted = {s: u for s in spans if s.kind == "model" and (u := usage_of(s))}
    within: dict[Span, pb.Usage] = defaultdict(pb.Usage)
    found = {}
    for span, spent in reversed(counted.items()):
        if held := within.get(span):
            spent.requests = held.requests
            spent = max(
                held, spent, key=lambda u: (sum(_tokens(u)), u.cost_usd, u.cached_input_tokens)
            )
        wrapper = next((each for each in span.wrappers() if each in counted), None)
        if wrapper and wrapper not in found:
            add_usage(within[wrapper], spent)
        else:
            found[span] = spent
    return dict(reversed(found.items()))


def _tokens(usage: pb.Usage) -> tuple[int, int]:
    return usage.input_tokens, usage.output_tokens


def _counts(given: dict[str, Any]) -> dict[str, int]:
    return {name: count or 0 for name, count in _COUNTS.validate_python(given).items()}


def _of_provider(span: Span) -> dict[str, int]:
    # Before version 6, the AI SDK may have the cache only in the provider's own notes.
    notes = parsed(span.first("ai.response.providerMetadata"))
    given = {
        "read": inner(notes, "openai", "cachedPromptTokens")
        or inner(notes, "anthropic", "cacheReadInputTokens"),
        "written": inner(notes, "anthropic", "cacheCreationInputTokens"),
    }
    return {name: count for name, count in _counts(given).items() if count}


def _of_langfuse(details: dict[str, Any]) -> dict[str, int]:
    # Langfuse lets any name be a kind of token, and takes the kinds not to overlap.
    counts = dict.fromkeys(_KEYS, 0)
    for key, count in _counts({k: v for k, v in details.items() if k != "unit"}).items():
        if key in ("input", "output", "total"):
            counts[key] = count
        elif "cache" in key and not any(word in key for word in ("creat", "writ", "miss")):
            counts["read"] = max(counts["read"], count)
        elif "cache" in key or "input" in key:
            counts["written"] += count
        elif any(word in key for word in ("output", "reasoning", "thought")):
            counts["reasoning"] += count
    return counts


def _once(counts: dict[str, int], *, are_apart: bool) -> Tokens:
    reported = Tokens(*itemgetter("input", "output", "read", "written", "reasoning")(counts))
    return reported.counted_once(counts["total"], cache_apart=are_apart, reasoning_apart=are_apart)
