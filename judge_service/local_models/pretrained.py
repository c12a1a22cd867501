"""Loading a pretrained model or tokenizer, from the hub or from a folder."""

from pathlib import Path
from typing import Any

import torch
from transformers.utils import logging

from vitascope._core.errors import InputError
from vitascope._core.text import shorten

_LONGEST_CAUSE = 300


def usual_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def has_bfloat16() -> bool:
    return torch.cuda.is_available() and torch.cuda.is_bf16_supported()


def load_pretrained(auto: Any, source: str | Path, **options: Any) -> Any:
    """Load with a transformers `Auto` class. Code that comes with a model is never run."""
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    is_path = isinstance(source, Path) or source.startswith((".", "/"))
    if is_path and not Path(source).is_dir():
        raise InputError(f"cannot load the model {source}: there is no such folder")
    try:
        return auto.from_pretrained(str(source), trust_remote_code=False, **options)
    except Exception as error:  # The hub, safetensors and tokenizers share no kind of error.
        cause = shorten(str(error), _LONGEST_CAUSE)
        if "trust_remote_code" in str(error):
            cause = "it needs code of its own, which is never run"
        raise InputError(f"cannot load the model {source}: {cause}") from None
