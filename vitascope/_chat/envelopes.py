"""A logged message's role and fields, out of whatever its library wrapped them in."""

from typing import Any

from vitascope._chat.calls import ID_KEYS
from vitascope._chat.dialogue import Role
from vitascope._chat.fields import Fields, snake_case
from vitascope._chat.lenient import parsed
from vitascope._chat.parts import is_part

ROLES: dict[str, Role] = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "gpt", "chatgpt"), "assistant"),
    **dict.fromkeys(("bot", "chatbot", "bing", "bard"), "assistant"),
    **dict.fromkeys(("tool", "function", "observation", "ipython"), "tool"),
    **dict.fromkeys(("function_response", "tool_response", "tool_result"), "tool"),
}
_CALLING_ROLES = ("function_call", "tool_call")
_BODY_KEYS = {"content", "parts", "value", "text", "message", "tool_calls", "function_call"}


def opened(logged: dict[str, Any]) -> tuple[Fields, bool]:
    """A message's fields, with any `role`, and whether it is an item that may continue a reply."""
    fields = _unwrapped(logged)
    left = fields.left
    if "parts" in left:  # A database's column holds them as JSON text.
        left["parts"] = parsed(left["parts"])
    role, kind = fields.take("role", "from"), left.get("type")
    if kind == "additional_tools" or (role is None and isinstance(kind, str)):
        if (named := _role_of_class(kind)) in ROLES and not is_part(logged):
            role = named
        elif kind != "message":  # The Responses API lists calls and more beside the messages.
            return Fields({"role": "assistant", "content": [left]}), True
    elif role is None and left.keys() == {"parts"}:  # Gemini's default.
        role = "user"
    if role is not None:
        left["role"] = role = snake_case(str(role).strip())
    if role == "user" and any(map(left.get, ID_KEYS)) and isinstance(left.get("content"), str):
        left["role"] = "tool"  # For a model that knows no such role.
    left.pop("type", None)
    if role in _CALLING_ROLES:
        call = {"type": "tool_call", "value": fields.take("value", "content")}
        left |= {"role": "assistant", "content": [call]}
    return fields, role in _CALLING_ROLES


def is_message(value: Any) -> bool:
    """Whether it is plainly a message of the user or the agent, and no other kind of record."""
    if not isinstance(value, dict):
        return False
    if isinstance(value.get("message"), dict) and "message_id" not in value:
        return False  # An event of a stream, unless it is numbered as in Strands' sessions.
    fields, is_item = opened(value)
    has_speaker = ROLES.get(fields.left.get("role", "")) in ("user", "assistant")
    return has_speaker and not is_item and not _BODY_KEYS.isdisjoint(fields.left)


def _unwrapped(logged: dict[str, Any]) -> Fields:
    fields = Fields(logged)
    left = fields.left
    if "lc" in left and isinstance(path := fields.take("id"), list) and path:
        left["type"] = str(path[-1])  # LangChain's constructor form names a class.
        fields.lift("kwargs")
    elif "role" not in left or "content" not in left:
        if "role" not in left and _role_of_class(left.get("type")) in (*ROLES, "chat"):
            fields.lift("data")
        fields.lift("message")
    if isinstance(more := left.get("additional_kwargs"), dict):
        del left["additional_kwargs"]
        if left.get("tool_calls") or left.get("invalid_tool_calls"):  # Which repeat these.
            more = more | {"tool_calls": None, "function_call": None}
        for key, value in Fields(more).left.items():
            if not (left.get(key) or key.startswith("__")):
                left[key] = value
    return fields


def _role_of_class(name: Any) -> str:
    # LangChain gives a message the type `ai`, `AIMessage` or `AIMessageChunk`.
    return str(name).removesuffix("Chunk").removesuffix("Message").lower()
