"""The parameters that turn a model's reasoning on and off. Providers do not agree on them."""

from typing import Any

from vitascope._llm.config import ModelEntry
from vitascope._llm.listing import listed

NO_EFFORT = ("none", "minimal")
_DISABLED = {"thinking": {"type": "disabled"}}
_ADAPTIVE, _BUDGETED = {"type": "adaptive"}, {"type": "enabled", "budget_tokens": 2048}
OFF_SWITCHES: tuple[dict[str, Any], ...] = (
    {"reasoning_effort": "none"},
    _DISABLED,
    {"enable_thinking": False},
    {"chat_template_kwargs": {"enable_thinking": False}},
    {"reasoning_effort": "minimal"},
)
SWITCH_NAMES = frozenset({"reasoning", *(name for switch in OFF_SWITCHES for name in switch)})
# litellm lists these makers' models under a prefix, which their own servers do not use.
_PREFIXES = ("", "dashscope/", "gemini/", "deepseek/")


def first_switch(entry: ModelEntry, *, on: bool) -> dict[str, Any]:
    """The switch that the model's maker documents. Empty if there is no call for one."""
    name, direct = entry.provider_model, entry.base_url is not None
    names = (name, *(prefix + name.rpartition("/")[2] for prefix in _PREFIXES))
    facts = next(filter(None, map(listed, names)), {})
    maker = facts.get("litellm_provider")
    if not (facts.get("supports_reasoning") or (on and not (direct and facts))):
        return {}
    if name.startswith("dashscope/") or (direct and maker == "dashscope"):
        return {"enable_thinking": on}
    if on and direct and maker == "anthropic":  # Its compatible API ignores an effort.
        return {"thinking": _ADAPTIVE if facts.get("supports_adaptive_thinking") else _BUDGETED}
    if on:
        return {"reasoning_effort": "medium"}
    if direct and maker in ("anthropic", "deepseek"):  # litellm would translate the effort.
        return dict(_DISABLED)
    levels = (n for n in NO_EFFORT if facts.get(f"supports_{n}_reasoning_effort") is not False)
    return {"reasoning_effort": level} if (level := next(levels, None)) else {}


def turned_off(parameters: dict[str, Any]) -> dict[str, Any]:
    """An entry's parameters, with every switch that the entry turns on turned off."""
    off = _without_thinking(parameters)
    if off.get("reasoning_effort") not in (None, *NO_EFFORT):
        del off["reasoning_effort"]
    if off.get("thinking"):
        off |= _DISABLED
    if off.get("reasoning"):
        off["reasoning"] = {"effort": "none"}
    return off


def asks_for_reasoning(parameters: dict[str, Any]) -> bool:
    thinking = parameters.get("thinking")
    thinks = isinstance(thinking, dict) and thinking.get("type") != "disabled"
    return thinks or bool(parameters.get("reasoning_effort"))


def has_switch(parameters: dict[str, Any]) -> bool:
    """Whether any sets reasoning, even to null, by which an entry keeps ours from being sent."""
    names = SWITCH_NAMES - {"chat_template_kwargs"}
    return any(
        name in names or (isinstance(value, dict) and has_switch(value))
        for name, value in parameters.items()
        if name != "response_format"
    )


def _without_thinking(parameters: dict[str, Any]) -> dict[str, Any]:
    # Servers take this switch at the top, or in `chat_template_kwargs` or `extra_body`.
    return {
        name: _without_thinking(value)
        if isinstance(value, dict)
        else name != "enable_thinking" and value
        for name, value in parameters.items()
    }
