"""Teaching a language model to answer as its teachers did, by LoRA."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from safetensors import SafetensorError
from torch.nn.functional import cross_entropy

from judge_service.distillation import training
from judge_service.distillation.settings import Settings
from judge_service.distillation.training import Row, Tensors
from judge_service.local_models.language_model import (
    END_THINK,
    THINK,
    LanguageModel,
    is_thought_open,
    left_padded,
    one_line,
)
from judge_service.local_models.manifest import MODEL_FOLDER
from judge_service.progress import OnProgress, Progress
from vitascope._core.errors import InputError

REASONING_WEIGHT = 0.1
_RANK = 32
_VERDICT = re.compile(r'"passed": (true|false)')
# Tokens x width x layers. Past this, kept activations take some 4 GB, and are recomputed instead.
_MOST_KEPT_ACTIVATIONS = 30_000_000


class Exchange(NamedTuple):
    system: str
    user: str
    reasoning: str
    """May be empty."""
    answer: str
    """The judge's JSON, with its keys in the order of the schema."""


class Learner:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._model = LanguageModel(settings.base)
        self._network = self._model.network
        self._longest = min(settings.max_length, self._model.context)

    def fits(self, exchange: Exchange) -> bool:
        """Whether it fits the context. `confidence` and `train` need that, and cut nothing."""
        return len(self._row(exchange)["input_ids"]) <= self._longest

    def confidence(self, exchanges: Sequence[Exchange], progress: OnProgress) -> list[float]:
        """Return the chance of each exchange's least likely verdict, or 0 if it has none."""
        self._network.eval()
        chances = []
        for exchange in exchanges:
            chances.append(self._confidence(exchange))
            progress(Progress("Trying the base model", len(chances), len(exchanges)))
        return chances

    def train(self, exchanges: Sequence[Exchange], checkpoints: Path, progress: OnProgress) -> None:
        rows = [self._row(exchange) for exchange in exchanges]
        if not isinstance(self._network, PeftModel):
            torch.manual_seed(self._settings.seed)
            lora = LoraConfig(
                task_type="CAUSAL_LM", r=_RANK, lora_alpha=_RANK, target_modules="all-linear"
            )
            self._network = get_peft_model(self._network, lora)
        self._recompute_if_large(max(len(row["input_ids"]) for row in rows))
        try:
            training.train(
                self._network,
                rows,
                collate=_collate,
                loss=_weighted_loss,
                settings=self._settings,
                rows_at_once=1,  # A judge's prompt is long enough to keep a GPU busy.
                checkpoints=checkpoints,
                progress=progress,
            )
        except torch.OutOfMemoryError:
            raise InputError(
                "the GPU ran out of memory; choose a smaller base or a shorter maximum length"
            ) from None

    def save(self, folder: Path) -> None:
        """Save the merged model, and the adapter for a server that has the base."""
        try:
            if isinstance(self._network, PeftModel):
                self._network.save_pretrained(str(folder / "adapter"), save_embedding_layers=False)
                self._network = self._network.merge_and_unload()
            generation = self._network.generation_config
            stops = generation.eos_token_id
            stops = [stops] if isinstance(stops, int) else stops or []
            generation.eos_token_id = list(dict.fromkeys([self._model.end_of_turn, *stops]))
            self._network.save_pretrained(folder / MODEL_FOLDER)
            self._model.tokenizer.save_pretrained(folder / MODEL_FOLDER)
        except (OSError, SafetensorError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"cannot write {folder}: {cause}") from None

    def _row(self, exchange: Exchange) -> Row:
        """Tokenize an exchange. `weights` cover the target, which is the end of `input_ids`."""
        prompt, reasoning = self._prompt(exchange), self._model.inert(exchange.reasoning.strip())
        thought = self._thought(prompt, reasoning)
        last = len(thought.rpartition(END_THINK)[0].rstrip())
        first = last - len(reasoning)
        answer = self._model.inert(one_line(json.loads(exchange.answer)))
        target = self._model.placed_tokens(thought + answer)
        tokens = [*self._model.tokens(prompt), *(one[0] for one in target), self._model.end_of_turn]
        weights = [
            REASONING_WEIGHT if max(start, first) < min(end, last) else 1.0
            for _, start, end in target
        ]
        return {"input_ids": tokens, "weights": [*weights, 1.0]}

    def _prompt(self, exchange: Exchange) -> str:
        system = {"role": "system", "content": exchange.system}
        return self._model.prompt([system, {"role": "user", "content": exchange.user}])

    def _thought(self, prompt: str, reasoning: str) -> str:
        if is_thought_open(prompt):
            return f"{reasoning}\n{END_THINK}\n\n"
        if reasoning or self._model.has_thinking_template:
            return f"{THINK}\n{reasoning}\n{END_THINK}\n\n"
        return ""

    @torch.no_grad()
    def _confidence(self, exchange: Exchange) -> float:
        prompt = self._prompt(exchange)
        before = prompt + self._thought(prompt, "")
        bare = json.loads(exchange.answer, object_hook=_without_reason)
        text = before + self._model.inert(one_line(bare))
        placed = self._model.placed_tokens(text)
        verdicts = [
            [at for at, (_, start, end) in enumerate(placed) if start < last and end > first]
            for first, last in (found.span(1) for found in _VERDICT.finditer(text, len(before)))
        ]
        if not verdicts:
            return 0.0
        device = self._network.device
        tokens = torch.tensor([one[0] for one in placed], device=device)
        places = torch.tensor([at for verdict in verdicts for at in verdict], device=device)
        output = self._network(input_ids=tokens[None], logits_to_keep=places - 1, use_cache=False)
        surprise = cross_entropy(output.logits[0].float(), tokens[places], reduction="none")
        by_verdict = surprise.split([len(verdict) for verdict in verdicts])  # type: ignore[no-untyped-call]
        return min(float((-part.sum()).exp()) for part in by_verdict)

    def _recompute_if_large(self, tokens: int) -> None:
        config = self._network.config.get_text_config()
        is_large = tokens * config.hidden_size * config.num_hidden_layers > _MOST_KEPT_ACTIVATIONS
        if is_large and self._network.supports_gradient_checkpointing:
            self._network.activation_checkpointing_enable(
                activation_checkpointing_kwargs={"use_reentrant": False}
            )


def _without_reason(unit: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in unit.items() if key != "reason" or "passed" not in unit}


def _collate(rows: list[Row]) -> Tensors:
    """Pad on the left, so that the targets end together."""
    return {
        "input_ids": left_padded([row["input_ids"] for row in rows]),
        "attention_mask": left_padded([[1] * len(row["input_ids"]) for row in rows]),
        "weights": left_padded([row["weights"] for row in rows]),
    }


def _weighted_loss(network: Any, batch: Tensors) -> torch.Tensor:
    """The weighted mean over each target, so that every item counts the same."""
    tokens, weights = batch["input_ids"], batch["weights"]
    length = weights.shape[1]
    logits = network(
        input_ids=tokens[:, :-1],
        attention_mask=batch["attention_mask"][:, :-1],
        logits_to_keep=length,
        use_cache=False,
    ).logits
    targets = tokens[:, -length:].flatten()
    surprise = cross_entropy(logits.flatten(0, 1).float(), targets, reduction="none")
    return ((surprise.view_as(weights) * weights).sum(1) / weights.sum(1)).mean()
