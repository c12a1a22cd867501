"""Ollama's own API, through litellm."""

from typing import Any

from vitascope._llm.config import ModelEntry
from vitascope._llm.errors import ContextOverflowError
from vitascope._llm.reply import reported_usage
from vitascope._llm.through_litellm import LiteLLMTransport
from vitascope._llm.transport import Completion

_SMALLEST_DEFAULT = 4096
_CONTEXTS = (32_768, 131_072)


class OllamaTransport(LiteLLMTransport):
    """Enlarges the context as needed, since Ollama silently drops what does not fit."""

    def __init__(self, entry: ModelEntry) -> None:
        # litellm's plain `ollama/` route only imitates tools, in the prompt.
        model = "ollama_chat/" + entry.provider_model.partition("/")[2]
        super().__init__(entry.model_copy(update={"model": model}))
        # litellm would ask the server about a model that it does not list, and block meanwhile.
        self._treat_as_listed()
        self._context = 0

    async def send(self, request: dict[str, Any]) -> Completion:
        whole = {"truncate": False, "shift": False} | request.get("extra_body", {})
        request = request | {"extra_body": whole}
        larger = [] if "num_ctx" in request else [n for n in _CONTEXTS if n > self._context]
        context = self._context
        while True:
            try:
                reply = await super().send(({"num_ctx": context} if context else {}) | request)
            except ContextOverflowError:
                if not larger:
                    raise
            else:
                if not (larger and _has_filled(reply, context or _SMALLEST_DEFAULT)):
                    self._context = max(self._context, context)  # Each change reloads the model.
                    return reply
            context = larger.pop(0)


def _has_filled(reply: Completion, context: int) -> bool:
    # A reply that runs into the end of the context is cut off, with no error.
    is_cut_off = any(c.get("finish_reason") == "length" for c in reply.body.get("choices") or ())
    return is_cut_off and reported_usage(reply.body).total_tokens >= 0.99 * context
