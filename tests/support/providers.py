"""What providers are documented to refuse, as rules for the stub. A rule gives None to accept."""

import json

from tests.support.stub_model import Http, says

KEY = "sk-very-secret-key"
HELLO = [{"role": "user", "content": "Hello"}]
PARAMETERS = {"type": "object", "properties": {"day": {"type": "integer"}}}
TOOLS = [{"type": "function", "function": {"name": "book", "parameters": PARAMETERS}}]


def refusal(message, status=400, **fields):
    return Http(status, {"error": {"message": message, **fields}})


def openai_reasoner(request):
    reasons = request.get("reasoning_effort") != "none"
    if reasons and "temperature" in request:
        return refusal("This model supports only the default temperature.")
    if "max_tokens" in request:
        return refusal("Give max_completion_tokens in place of max_tokens.")
    if reasons and request.get("tools"):
        return refusal("Tools need a reasoning_effort of none at this endpoint.")
    return None


def deepseek(request):
    if request.get("response_format", {}).get("type") == "json_schema":
        return refusal("That format is unavailable.")
    if request.get("thinking") == {"type": "disabled"}:
        return None
    if any(m.get("tool_calls") and "reasoning_content" not in m for m in request["messages"]):
        return refusal("Reasoning has to be passed back.")
    return None


def open_qwen(request):
    if request.get("enable_thinking") is not False and not request.get("stream"):
        return refusal("enable_thinking has to be false when there is no stream.")
    return None


def gemini_gateway(request):
    if "seed" in request:
        return Http(400, [{"error": {"code": 400, "message": "There is an unknown field."}}])
    return None


def small_grammars(request):
    if json.dumps(request.get("response_format")).count('"type"') > 60:
        return refusal("The grammar is too large.")
    return None


def thinks_unless(**switch):
    def rule(request):
        if any(request.get(name) != value for name, value in switch.items()):
            return says("Hi", reasoning_content="Hm.")
        return None

    return rule
