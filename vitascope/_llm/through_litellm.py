"""Every named provider, reached through litellm. Importing this module takes seconds."""

import logging
import os
import warnings
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from typing import Any

import httpx
from pydantic_core import from_json, to_json

from vitascope._core.errors import InputError
from vitascope._llm import claude_blocks, responses_api
from vitascope._llm.config import ModelEntry
from vitascope._llm.direct import completion_from
from vitascope._llm.errors import (
    ContextOverflowError,
    ModelError,
    RejectedError,
    TransientError,
    UnsupportedError,
    error_for_status,
)
from vitascope._llm.listing import listed
from vitascope._llm.reply import reported_usage
from vitascope._llm.transport import Completion

# Without these, it downloads its lists of prices and headers, and reads any `.env` file nearby.
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
os.environ["LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS"] = "True"
os.environ["LITELLM_MODE"] = "PRODUCTION"
# It would keep all but 500 requests to a host waiting.
os.environ.setdefault("AIOHTTP_CONNECTOR_LIMIT", "100000")
os.environ.setdefault("AIOHTTP_CONNECTOR_LIMIT_PER_HOST", "100000")
if "LITELLM_LOG" not in os.environ:
    logging.getLogger("LiteLLM").disabled = True

import litellm

from vitascope._llm.litellm_http import last_response

try:
    # Set, it spares a log record of each request that no callback would read. It is not public.
    from litellm._internal_context import is_internal_call
except ImportError:
    is_internal_call = ContextVar("unused")  # type: ignore[misc]

litellm.disable_hf_tokenizer_download = True
litellm.suppress_debug_info = True
# Its types draw warnings from pydantic, which a user can do nothing about.
warnings.filterwarnings("ignore", category=UserWarning, module=r"pydantic\.")


class LiteLLMTransport:
    def __init__(self, entry: ModelEntry) -> None:
        model = entry.provider_model
        try:
            name, self.provider, *_ = litellm.get_llm_provider(
                model, entry.parameters.get("custom_llm_provider")
            )
        except litellm.exceptions.BadRequestError:
            raise InputError(
                f"model {entry.name!r} has no `base_url`, and litellm knows no provider for "
                f"{model!r}: expected PROVIDER/MODEL, such as openai/gpt-5.6"
            ) from None
        self._model, self._name = model, name
        self._connection: dict[str, Any] = {
            "api_key": entry.api_key,
            "extra_headers": entry.headers or None,
            "timeout": entry.timeout,
            "num_retries": 0,
            "max_retries": 0,
        }
        if self.provider in ("azure", "openai") and not (listed(model) or listed(name)):
            # A deployment's name tells litellm nothing, so only the provider can refuse this.
            self._connection["allowed_openai_params"] = ["reasoning_effort"]

    async def send(self, request: dict[str, Any]) -> Completion:
        # Tools and schemas are shared, and litellm edits them in place for some providers.
        shared = {name: request[name] for name in ("tools", "response_format") if name in request}
        arguments = self._connection | request | from_json(to_json(shared))
        model = self._model
        if arguments.pop("responses_api", False):
            model = f"{self.provider}/responses/{self._name}"
        is_internal_call.set(True)
        kept = [m[claude_blocks.KEY] for m in request["messages"] if claude_blocks.KEY in m]
        is_edited = kept and self.provider == "anthropic"
        edit = partial(claude_blocks.put_back, kept=kept) if is_edited else None
        with last_response(edit) as responses:
            try:
                response = await _complete(arguments | {"model": model})
            except Exception as error:  # Its errors share no base class.
                body = _after_failure(error, *responses)
                tokens = reported_usage(body).tokens()
                return Completion(body, self.price(tokens.input, tokens.output) if tokens else None)
        body = response.model_dump(warnings=False)
        for choice in body.get("choices") or ():
            _restore(choice, *responses)
        # A model that is missing from the price list is given a cost of zero, or none.
        return Completion(body, response._hidden_params.get("response_cost") or None)

    def _treat_as_listed(self) -> None:
        litellm.model_cost.setdefault(self._model, {"litellm_provider": self.provider})

    def price(self, read: int, written: int) -> float | None:
        try:
            return sum(litellm.cost_per_token(self._model, read, written)) or None
        except Exception:  # It raises a bare one for a model that is not in its list.
            return None


async def _complete(arguments: dict[str, Any]) -> Any:
    if not arguments.get("stream"):
        return await litellm.acompletion(**arguments)
    stream = await litellm.acompletion(**arguments, stream_options={"include_usage": True})
    chunks = [chunk async for chunk in stream]
    response: Any = litellm.stream_chunk_builder(chunks, logging_obj=stream.logging_obj)
    if response is None or not stream.received_finish_reason:
        raise TransientError("the reply's stream was cut short")
    return response


def _restore(choice: dict[str, Any], response: httpx.Response | None = None) -> None:
    """Put back what litellm moves aside, such as the provider's own finish reason."""
    choice |= choice.get("provider_specific_fields") or {}
    message = choice["message"]
    aside = message.get("provider_specific_fields") or {}
    message |= {name: aside.pop(name) for name in ("reasoning_details", "refusal") if name in aside}
    if response is None:
        return
    with suppress(httpx.ResponseNotRead):
        if response.request.url.path.endswith("/responses"):
            responses_api.restore(message, response.json())
        elif response.request.url.path.endswith("/v1/messages"):
            body = response.json()
            # Older releases lose Anthropic's `model_context_window_exceeded`.
            choice["native_finish_reason"] = body.get("stop_reason")
            claude_blocks.keep(message, body.get("content") or [])


def _after_failure(error: Exception, response: httpx.Response | None = None) -> Any:
    """Raises, unless litellm only failed to read a good reply."""
    if isinstance(error, ModelError):
        raise error
    if isinstance(error, litellm.exceptions.UnsupportedParamsError):
        raise UnsupportedError(str(error))
    if isinstance(error, litellm.exceptions.ContextWindowExceededError):
        raise ContextOverflowError(str(error))
    if response is not None:
        with suppress(httpx.ResponseNotRead):
            found = completion_from(response.status_code, response.content, response.headers)
            return responses_api.wordless(found.body) or _with_geminis_usage(found.body)
        if response.is_success:
            raise error_for_status(502, f"the reply broke off: {error}", {})
    if isinstance(error, litellm.exceptions.Timeout):
        raise TransientError("the request timed out")
    status = getattr(error, "status_code", None)
    if not isinstance(status, int):
        raise RejectedError(f"{type(error).__name__}: {error}")
    headers = getattr(error, "litellm_response_headers", None) or {}
    raise error_for_status(status, str(error), headers)


def _with_geminis_usage(body: Any) -> Any:
    if not (isinstance(body, dict) and (counts := body.get("usageMetadata"))):
        return body
    read, total = counts.get("promptTokenCount", 0), counts.get("totalTokenCount", 0)
    return body | {"usage": {"prompt_tokens": read, "completion_tokens": max(total - read, 0)}}
