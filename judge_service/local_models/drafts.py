"""Generating one reply token by token: bounded reasoning, then JSON that fits a schema."""

import json
from collections import deque
from typing import Any

import torch
from llguidance import LLMatcher, LLTokenizer

from judge_service.local_models.language_model import (
    END_THINK,
    THINK,
    LanguageModel,
    as_written,
    is_thought_open,
)
from vitascope._llm import RejectedError

_ONE_LINE = {"item_separator": ", ", "key_separator": ": ", "whitespace_flexible": False}
# A small model can repeat itself for ever. Lists are left open: to close one would drop verdicts.
_LONGEST_NOTE = 4000
_LONGEST_TEXT_IN_A_VERDICT = 400
_LARGEST_NUMBER = 999_999


def matcher_of(schema: dict[str, Any], vocabulary: LLTokenizer) -> LLMatcher:
    bounded = _bounded(schema, _LONGEST_NOTE) | {"x-guidance": _ONE_LINE}
    grammar = f"start: /[ \\n]{{1,2}}/? answer\nanswer: %json {json.dumps(bounded)}"
    matcher = LLMatcher(vocabulary, grammar, log_level=0)
    if matcher.is_error():
        raise RejectedError(f"the schema cannot be enforced: {matcher.get_error()}")
    return matcher


def _bounded(schema: Any, longest: int) -> Any:
    if not isinstance(schema, dict):
        return schema
    if schema.get("type") == "string":
        return {"maxLength": longest} | schema
    if schema.get("type") == "integer":
        return {"minimum": -_LARGEST_NUMBER, "maximum": _LARGEST_NUMBER} | schema
    return {
        key: _bounded(part, _LONGEST_TEXT_IN_A_VERDICT if key in ("$defs", "items") else longest)
        for key, part in schema.items()
    }


class Draft:
    """One reply, sampled independently of its batch. At most half its tokens go on reasoning."""

    def __init__(
        self,
        model: LanguageModel,
        prompt: str,
        matcher: LLMatcher | None,
        *,
        most_tokens: int,
        temperature: float,
        seed: int | None,
    ) -> None:
        self.prompt = model.tokens(prompt)
        self.most_tokens = min(most_tokens, model.context - len(self.prompt))
        self.written: list[int] = []
        self.finish_reason: str | None = None
        self._model, self._matcher, self._temperature = model, matcher, temperature
        self._random = torch.Generator()
        self._random.manual_seed(self._random.seed() if seed is None else seed % 2**63)
        self._stops = {model.end_of_turn, model.tokenizer.eos_token_id} - {None}
        self._opening, self._closing = model.tokens(THINK), model.tokens(f"\n{END_THINK}")
        self._is_thinking = is_thought_open(prompt)
        self._forced: deque[int] = deque()
        self._answer: list[int] = []
        self._thought: list[int] = []

    def advance(self, logits: torch.Tensor) -> None:
        may_open = not self.written
        if self._is_thinking:
            token = self._think(logits)
        elif (token := self._choose(self._allowed(logits))) == self._opening[0] and may_open:
            self._is_thinking = True
            self._thought.append(token)
            self._forced.extend(self._opening[1:])
        else:
            self._add_to_answer(token)
        self.written.append(token)
        if not self.finish_reason and len(self.written) >= self.most_tokens:
            self.finish_reason = "length"

    def abandon(self) -> None:
        self.finish_reason = self.finish_reason or "abandoned"

    def message(self) -> dict[str, str]:
        thought = self._model.text(self._thought).partition(END_THINK)[0].removeprefix(THINK)
        answer = as_written(self._model.text(self._answer)).strip()
        if self._matcher:  # The same JSON, which no reader will take for the end of a thought.
            answer = answer.replace(END_THINK, END_THINK.replace("/", "\\/"))
        reasoning = as_written(thought).strip()
        return {"role": "assistant", "content": answer, "reasoning_content": reasoning}

    def _think(self, logits: torch.Tensor) -> int:
        if not self._forced:
            token = self._choose(logits)
            is_spent = len(self.written) + len(self._closing) >= self.most_tokens // 2
            self._forced.extend(self._closing if is_spent or token in self._stops else [token])
        self._thought.append(token := self._forced.popleft())
        self._is_thinking = END_THINK not in self._model.text(self._thought[-len(END_THINK) :])
        return token

    def _add_to_answer(self, token: int) -> None:
        if token in self._stops:
            self.finish_reason = "stop"
            return
        self._answer.append(token)
        if self._matcher and not self._matcher.consume_token(token):
            self.finish_reason = "error"
        elif self._matcher and self._matcher.is_stopped():
            self.finish_reason = "stop"

    def _allowed(self, logits: torch.Tensor) -> torch.Tensor:
        if not self._matcher:
            return logits
        mask = torch.frombuffer(bytearray(self._matcher.compute_logit_bias()), dtype=torch.uint8)
        if not self.written:
            mask[self._opening[0]] = 1
        return logits.masked_fill(mask[: len(logits)] == 0, -torch.inf)

    def _choose(self, logits: torch.Tensor) -> int:
        if self._temperature <= 0:
            return int(logits.argmax())
        chances = ((logits - logits.max()) / self._temperature).softmax(0)
        return int(torch.multinomial(chances, 1, generator=self._random))
