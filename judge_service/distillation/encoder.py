"""Fine-tuning a small encoder to score units, and exporting it to ONNX."""

import logging
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from judge_service.distillation import training
from judge_service.distillation.settings import Settings
from judge_service.distillation.training import Row, Tensors
from judge_service.local_models.encoder.onnx_model import NETWORK_FILE, TOKENIZER_FILE
from judge_service.local_models.encoder.passages import Passage, scored_by_length
from judge_service.local_models.manifest import MODEL_FOLDER
from judge_service.local_models.pretrained import load_pretrained, usual_device
from judge_service.progress import OnProgress
from vitascope._core.errors import InputError


class Case(NamedTuple):
    passage: Passage
    signal: int
    """Which output it is for."""
    fails: bool


class Learner:
    def __init__(self, settings: Settings, outputs: int) -> None:
        torch.manual_seed(settings.seed)
        self._settings = settings
        self._tokenizer = load_pretrained(AutoTokenizer, settings.base)
        if not (self._tokenizer.is_fast and self._tokenizer.pad_token):
            raise InputError(f"{settings.base} is not an encoder with a tokenizer.json")
        self._longest = min(settings.max_length, self._tokenizer.model_max_length)
        network = load_pretrained(
            AutoModelForSequenceClassification, settings.base, dtype=torch.float32
        )
        _give_outputs(network, outputs)
        # Word embeddings are most of a small encoder's weights, and few would be met.
        network.get_input_embeddings().requires_grad_(False)
        self._network = network.to(usual_device())

    def __call__(self, passages: Sequence[Passage]) -> list[list[float]]:
        return scored_by_length(passages, self._score)

    def train(self, cases: Sequence[Case], checkpoints: Path, progress: OnProgress) -> None:
        training.train(
            self._network,
            [
                self._tokens(c.passage) | {"signal": c.signal, "fails": float(c.fails)}
                for c in cases
            ],
            collate=lambda rows: dict(self._padded(rows)),
            loss=_loss,
            settings=self._settings,
            rows_at_once=self._settings.batch_size,
            checkpoints=checkpoints,
            progress=progress,
        )

    def save(self, folder: Path) -> None:
        model = folder / MODEL_FOLDER
        sample = self._padded([self._tokens(Passage("a fact " * n, "a unit")) for n in (2, 5)])
        reader = self._tokenizer.backend_tokenizer
        reader.enable_truncation(self._longest)
        reader.enable_padding(
            pad_id=self._tokenizer.pad_token_id, pad_token=self._tokenizer.pad_token
        )
        try:
            model.mkdir(parents=True, exist_ok=True)
            (model / TOKENIZER_FILE).write_text(reader.to_str(), encoding="utf-8")
            _export(self._network, dict(sample), model / NETWORK_FILE)
        except OSError as error:
            raise InputError(f"cannot write {model}: {error.strerror}") from None
        finally:
            self._network.to(usual_device())

    @torch.no_grad()
    def _score(self, passages: Sequence[Passage]) -> list[list[float]]:
        batch = self._padded(list(map(self._tokens, passages))).to(self._network.device)
        return list(_Chances(self._network, list(batch)).eval()(*batch.values()).tolist())

    def _tokens(self, passage: Passage) -> Row:
        # As a batch, or an empty unit would be taken for no second text at all.
        tokens = self._tokenizer(
            [passage.evidence], [passage.unit], truncation=True, max_length=self._longest
        )
        return {name: rows[0] for name, rows in tokens.items()}

    def _padded(self, rows: list[Row]) -> Any:
        return self._tokenizer.pad(rows, return_tensors="pt")


def _loss(network: Any, batch: Tensors) -> torch.Tensor:
    inputs = {name: rows for name, rows in batch.items() if name not in ("signal", "fails")}
    logits = network(**inputs).logits.gather(1, batch["signal"][:, None])[:, 0]
    return binary_cross_entropy_with_logits(logits.float(), batch["fails"].float())


@torch.no_grad()
def _give_outputs(network: Any, outputs: int) -> None:
    """Add one output for each signal. An entailment model starts with "not entailed" in each."""
    name, old = [(n, m) for n, m in network.named_modules() if isinstance(m, torch.nn.Linear)][-1]
    new = torch.nn.Linear(old.in_features, outputs)
    is_entailment = torch.tensor(
        [str(label).lower() == "entailment" for _, label in sorted(network.config.id2label.items())]
    )
    if is_entailment.any():
        for ours, theirs in ((new.weight, old.weight), (new.bias, old.bias)):
            ours[:] = theirs[~is_entailment].mean(0) - theirs[is_entailment][0]
    network.set_submodule(name, new)


class _Chances(torch.nn.Module):
    """The network as it is scored and exported."""

    def __init__(self, network: Any, names: Sequence[str]) -> None:
        super().__init__()
        self.network, self.names = network, names

    def forward(self, *inputs: torch.Tensor) -> Any:
        return self.network(**dict(zip(self.names, inputs, strict=True))).logits.sigmoid()


def _export(network: Any, sample: Tensors, path: Path) -> None:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _Chances(network.cpu(), list(sample)).eval(),
            tuple(sample.values()),
            str(path),
            input_names=list(sample),
            output_names=["chances"],
            dynamic_axes={name: {0: "passages", 1: "tokens"} for name in sample},
            dynamo=False,
        )
