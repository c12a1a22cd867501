"""Serving a language model in this process as a chat model's transport."""

import asyncio
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import anyio
import torch
from jinja2 import TemplateError
from llguidance.hf import from_tokenizer
from pydantic import BaseModel, Field, PositiveInt, ValidationError

from judge_service.local_models.batching import Batcher
from judge_service.local_models.drafts import Draft, matcher_of
from judge_service.local_models.language_model import LanguageModel, left_padded
from vitascope._core.errors import InputError, validation_message
from vitascope._llm import ContextOverflowError, Message, ModelError, RejectedError
from vitascope._llm.parameters import PROBE_MESSAGES
from vitascope._llm.transport import Completion

_MOST_IN_A_BATCH = 8
_MOST_PADDED_TOKENS = 24_000
_DEFAULT_REPLY_TOKENS = 4096
_LEAST_ROOM_FOR_A_REPLY = 64
_PROBE_TOKENS = 2  # Nobody reads the reply to a probe.


class _Request(BaseModel):
    messages: list[Message] = Field(min_length=1)
    response_format: dict[str, Any] = {}
    temperature: float = Field(0, ge=0)
    max_tokens: PositiveInt | None = None
    max_completion_tokens: PositiveInt | None = None
    seed: int | None = None
    tools: list[Any] = []


class LocalTransport:
    provider = "local"

    def __init__(self, model: str | Path) -> None:
        """Load a folder, or a name on the hub. This blocks."""
        self._model = LanguageModel(model)
        size = max(
            self._model.network.config.get_text_config().vocab_size, len(self._model.tokenizer)
        )
        try:
            self._vocabulary = from_tokenizer(self._model.tokenizer, size, self._model.end_of_turn)
        except ValueError as error:
            raise InputError(f"{model}: its tokenizer cannot be held to JSON: {error}") from None
        self._batcher = Batcher(self._write_all, _MOST_IN_A_BATCH)

    async def send(self, request: dict[str, Any]) -> Completion:
        draft = await anyio.to_thread.run_sync(self._draft, request)
        # Whoever runs a batch cannot leave it, so a cancelled caller is told apart from it.
        writing = asyncio.ensure_future(self._batcher.submit(draft))
        try:
            await asyncio.shield(writing)
        except (RuntimeError, MemoryError) as error:
            raise ModelError(f"it could not be run: {error}") from None
        finally:
            draft.abandon()
            writing.cancel()
        if draft.finish_reason == "error":
            raise ModelError("its reply could not be held to the schema")
        choice = {"index": 0, "message": draft.message(), "finish_reason": draft.finish_reason}
        read, written = len(draft.prompt), len(draft.written)
        usage = {
            "prompt_tokens": read,
            "completion_tokens": written,
            "total_tokens": read + written,
        }
        return Completion({"choices": [choice], "usage": usage}, cost_usd=0.0)

    def price(self, read: int, written: int) -> float:
        return 0.0

    def _draft(self, body: dict[str, Any]) -> Draft:
        try:
            request = _Request.model_validate(body)
            prompt = self._model.prompt(request.messages)
        except ValidationError as error:
            raise RejectedError(validation_message(error)) from None
        except TemplateError as error:
            raise RejectedError(f"its chat template refuses the messages: {error}") from None
        if request.tools:
            raise RejectedError("a student is a judge, and cannot call tools")
        schema = request.response_format.get("json_schema", {}).get("schema")
        if request.response_format.get("type") == "json_object":
            schema = {"type": "object"}
        most = request.max_completion_tokens or request.max_tokens or _DEFAULT_REPLY_TOKENS
        is_probe = request.messages == PROBE_MESSAGES
        draft = Draft(
            self._model,
            prompt,
            matcher_of(schema, self._vocabulary) if schema else None,
            most_tokens=_PROBE_TOKENS if is_probe else most,
            temperature=request.temperature,
            seed=request.seed,
        )
        if draft.most_tokens < min(most, _LEAST_ROOM_FOR_A_REPLY) and not is_probe:
            raise ContextOverflowError(
                f"a prompt of {len(draft.prompt)} tokens leaves no room for a reply in its context"
                f" of {self._model.context}"
            )
        return draft

    def _write_all(self, drafts: Sequence[Draft]) -> Sequence[Draft]:
        for group in _of_like_length(drafts):
            self._write(group)
        return drafts

    @torch.inference_mode()
    def _write(self, drafts: list[Draft]) -> None:
        """Generate the replies. Unlike `generate`, this drops finished ones from the batch."""
        network, cache = self._model.network, None
        tokens = left_padded([draft.prompt for draft in drafts]).to(network.device)
        mask = left_padded([[1] * len(draft.prompt) for draft in drafts]).to(network.device)
        while not all(draft.finish_reason for draft in drafts):
            output = network(
                input_ids=tokens,
                attention_mask=mask,
                position_ids=(mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :],
                cache=cache,
                use_cache=True,
                logits_to_keep=1,
            )
            for draft, logits in zip(drafts, output.logits[:, -1].float().cpu(), strict=True):
                draft.advance(logits)
            cache = output.cache
            going = [row for row, draft in enumerate(drafts) if not draft.finish_reason]
            if 0 < len(going) < len(drafts):
                cache.reorder_cache(torch.tensor(going, device=network.device))
                drafts, mask = [drafts[row] for row in going], mask[going]
            tokens = torch.tensor([draft.written[-1:] for draft in drafts], device=network.device)
            mask = torch.cat([mask, torch.ones_like(tokens)], dim=1)


def _of_like_length(drafts: Sequence[Draft]) -> Iterator[list[Draft]]:
    """Group drafts by length, since padding costs as much time and memory as text does."""
    group: list[Draft] = []
    for draft in sorted(drafts, key=lambda draft: len(draft.prompt)):
        padded = len(draft.prompt) * (len(group) + 1)
        needed = len(draft.prompt) + sum(len(one.prompt) for one in group)
        if group and (padded > _MOST_PADDED_TOKENS or padded > 2 * needed):
            yield group
            group = []
        group.append(draft)
    yield group
