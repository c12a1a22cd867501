"""What litellm loses when it turns a reply of OpenAI's Responses API into a chat completion."""

from typing import Any


def restore(message: dict[str, Any], response: dict[str, Any]) -> None:
    """Put back the refusal that litellm drops, and part the final answer from commentary."""
    items = [item for item in response.get("output") or () if item.get("type") == "message"]
    final = [item for item in items if item.get("phase") == "final_answer"]
    parts = [part for item in final or items for part in item.get("content") or ()]
    if final:
        message["content"] = "".join(part.get("text") or "" for part in parts)
    if refusal := "".join(part.get("refusal") or "" for part in parts):
        message["refusal"] = refusal


def wordless(response: Any) -> dict[str, Any] | None:
    """A completed response with no words and no calls, on which litellm raises, as a completion."""
    if not isinstance(response, dict) or response.get("status") != "completed":
        return None
    if any(item.get("type") == "function_call" for item in response.get("output") or ()):
        return None
    message, usage = {"role": "assistant"}, response.get("usage") or {}
    restore(message, response)
    counts = {"prompt_tokens": "input_tokens", "completion_tokens": "output_tokens"}
    return {
        "choices": [{"message": message}],
        "usage": {k: usage.get(v) for k, v in counts.items()},
    }
