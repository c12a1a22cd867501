"""The training loop that both students share: progress, checkpoints and the choice of device."""

import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from judge_service.distillation.settings import Settings
from judge_service.local_models.pretrained import has_bfloat16
from judge_service.progress import OnProgress, Progress

Row = dict[str, Any]
Tensors = dict[str, torch.Tensor]
_CHECKPOINT_SECONDS = 120
_MUCH_PADDING = 1.35
_WARM_UP_SHARE = 0.08
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def train(
    model: torch.nn.Module,
    rows: Sequence[Row],
    *,
    collate: Callable[[list[Row]], Tensors],
    loss: Callable[[Any, Tensors], torch.Tensor],
    settings: Settings,
    rows_at_once: int,
    checkpoints: Path,
    progress: OnProgress,
) -> None:
    """Train `model`, resuming from the last of `checkpoints`. Each row has `input_ids`."""

    class WithOurLoss(Trainer):
        def compute_loss(self, model: Any, inputs: Any, *_: Any, **__: Any) -> torch.Tensor:
            return loss(model, inputs)

    at_once = min(rows_at_once, settings.batch_size)
    arguments = TrainingArguments(
        output_dir=str(checkpoints),
        per_device_train_batch_size=at_once,
        gradient_accumulation_steps=max(settings.batch_size // at_once, 1),
        learning_rate=settings.learning_rate,
        num_train_epochs=settings.epochs,
        max_steps=settings.max_steps or -1,
        warmup_steps=_WARM_UP_SHARE,
        weight_decay=0.01,
        seed=settings.seed,
        train_sampling_strategy="group_by_length" if _pads_much(rows, at_once) else "random",
        bf16=has_bfloat16(),
        dataloader_pin_memory=torch.cuda.is_available(),
        remove_unused_columns=False,
        save_strategy="no",
        save_total_limit=1,
        logging_steps=1,
        disable_tqdm=True,
        report_to="none",
    )
    watcher = _Watcher(progress)
    with watcher.deferring_stops(), suppress(_AlreadyTrained):
        trainer = WithOurLoss(model, arguments, collate, train_dataset=rows, callbacks=[watcher])
        trainer.model_accepts_loss_kwargs = False  # So that it averages over accumulated batches.
        trainer.remove_callback(PrinterCallback)
        trainer.train(resume_from_checkpoint=_last_whole(checkpoints))


class _AlreadyTrained(Exception):
    """Given the checkpoint of its last step, Trainer loads it and then takes one step more."""


def _pads_much(rows: Sequence[Row], at_once: int) -> bool:
    """Whether to batch by length, which can give all of a batch the same answer."""
    lengths = sorted(len(row["input_ids"]) for row in rows)
    usual_longest = lengths[len(lengths) * at_once // (at_once + 1)]
    return at_once > 1 and usual_longest > _MUCH_PADDING * fmean(lengths)


class _Watcher(TrainerCallback):
    """Reports progress, and saves a checkpoint every so often and before a stop."""

    def __init__(self, progress: OnProgress) -> None:
        self._progress = progress
        self._saved = time.monotonic()
        self._is_stopping = False

    @contextmanager
    def deferring_stops(self) -> Iterator[None]:
        """Hold back the first Ctrl-C or SIGTERM until a checkpoint is saved."""
        # Python gives signals only to the main thread.
        is_main = threading.current_thread() is threading.main_thread()

        def restore() -> None:
            for number, handler in before.items():
                signal.signal(number, handler)

        def stop_soon(*_: object) -> None:
            self._is_stopping = True
            restore()

        before = {n: signal.signal(n, stop_soon) for n in _STOP_SIGNALS if is_main}
        try:
            yield
        finally:
            restore()
        if self._is_stopping:
            raise KeyboardInterrupt

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.global_step >= state.max_steps:
            raise _AlreadyTrained

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        is_due = time.monotonic() - self._saved > _CHECKPOINT_SECONDS
        if is_due or state.global_step == state.max_steps or self._is_stopping:
            control.should_save, self._saved = True, time.monotonic()

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if self._is_stopping:
            raise KeyboardInterrupt

    def on_log(self, args: Any, state: Any, control: Any, logs: Any = None, **_: Any) -> None:
        if "loss" in logs:
            detail = f"loss {float(logs['loss']):.3f}"
            self._progress(Progress("Training", state.global_step, state.max_steps, detail))


def _last_whole(checkpoints: Path) -> str | None:
    """Find the last complete checkpoint, and delete any after it. The state is written last."""
    found = checkpoints.glob("checkpoint-*")
    for folder in sorted(found, key=lambda path: -int(path.name.rpartition("-")[2])):
        state = folder / "trainer_state.json"
        if state.is_file() and state.read_bytes().rstrip().endswith(b"}"):
            return str(folder)
        shutil.rmtree(folder)
    return None
