"""A causal language model and the form of its turns, which training and serving must share."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from jinja2 import TemplateError
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM, AutoTokenizer

from judge_service.local_models.pretrained import has_bfloat16, load_pretrained, usual_device
from vitascope._core.errors import InputError
from vitascope._core.text import well_formed
from vitascope._llm import Message

THINK, END_THINK = "<think>", "</think>"
_JOINER = "\u2060"
_EMPTY_THOUGHT = re.compile(rf"{THINK}\s*{END_THINK}\s*\Z")
_UNSTATED_CONTEXT = 32_768


class LanguageModel:
    """A model and its tokenizer, on a GPU if there is one. A model's own code is never run."""

    def __init__(self, source: str | Path) -> None:
        self.tokenizer = load_pretrained(AutoTokenizer, source)
        if not self.tokenizer.chat_template:
            raise InputError(f"{source} has no chat template; choose an instruction-tuned model")
        if not self.tokenizer.is_fast:
            raise InputError(f"{source} has no tokenizer.json")
        self._encoder = self.tokenizer.backend_tokenizer
        self._encoder.no_truncation()
        self._encoder.no_padding()
        added = self.tokenizer.added_tokens_decoder
        special = {token.content: number for number, token in added.items() if token.special}
        self._controls = re.compile("|".join(map(re.escape, [*special, THINK, END_THINK])))
        try:
            self.end_of_turn = self._end_of_turn(special)
        except TemplateError as error:
            raise InputError(f"{source}: its chat template refuses a judge: {error}") from None
        if self.end_of_turn is None:
            raise InputError(f"{source} has no token that ends a turn")
        self.has_thinking_template = END_THINK in self.tokenizer.get_chat_template()
        self.network = _network(source)
        config = self.network.config.get_text_config()
        self.context: int = getattr(config, "max_position_embeddings", _UNSTATED_CONTEXT)

    def prompt(self, messages: Sequence[Message]) -> str:
        """Render the messages up to where the model takes over, maybe inside a think block."""
        inert = [one | {"content": self.inert(one.get("content") or "")} for one in messages]
        return _EMPTY_THOUGHT.sub("", self._render(inert, add_generation_prompt=True))

    def inert(self, text: str) -> str:
        """Escape any control tokens that the text spells out, so that it cannot end a turn."""
        return self._controls.sub(lambda m: m[0][0] + _JOINER + m[0][1:], well_formed(text))

    def tokens(self, text: str) -> list[int]:
        return list(self._encoder.encode(text, add_special_tokens=False).ids)

    def placed_tokens(self, text: str) -> list[tuple[int, int, int]]:
        """Return each token, with its start and end in the text."""
        encoded = self._encoder.encode(text, add_special_tokens=False)
        return [(token, *span) for token, span in zip(encoded.ids, encoded.offsets, strict=True)]

    def text(self, tokens: Sequence[int]) -> str:
        return str(self._encoder.decode(tokens, skip_special_tokens=False))

    def _render(self, messages: Sequence[Message], **options: bool) -> str:
        render = self.tokenizer.apply_chat_template
        return str(render(messages, tokenize=False, enable_thinking=True, **options))

    def _end_of_turn(self, special: dict[str, int]) -> Any:
        """Find the token that the template puts after an answer. It may not be end-of-text."""
        turns = [{"role": role, "content": f"({role})"} for role in ("system", "user", "assistant")]
        after = self.tokens(self._render(turns).rpartition("(assistant)")[2])
        return next((one for one in after if one in special.values()), self.tokenizer.eos_token_id)


def is_thought_open(prompt: str) -> bool:
    return prompt.rstrip().endswith(THINK)


def as_written(text: str) -> str:
    """Undo `inert`, so that a quote matches the trajectory."""
    return text.replace(_JOINER, "")


def one_line(document: Any) -> str:
    """Dump JSON in the one layout that a student is trained on and allowed to write."""
    return json.dumps(document, ensure_ascii=False)


def left_padded(rows: Sequence[Sequence[float]]) -> torch.Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_side="left")


def _network(source: str | Path) -> Any:
    dtype = torch.bfloat16 if has_bfloat16() else torch.float32
    network, report = load_pretrained(
        AutoModelForCausalLM, source, dtype=dtype, output_loading_info=True
    )
    if missing := sorted(report["missing_keys"]):  # They would be left random.
        raise InputError(f"{source} lacks {len(missing)} of its weights, such as {missing[0]}")
    try:
        return network.to(usual_device()).eval()
    except torch.OutOfMemoryError:
        raise InputError(f"{source} does not fit in the GPU's memory") from None
