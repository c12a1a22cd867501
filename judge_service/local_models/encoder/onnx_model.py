"""Running an encoder student's ONNX file, with no torch."""

from collections.abc import Sequence
from pathlib import Path

import numpy
import onnxruntime
from tokenizers import Tokenizer

from judge_service.local_models.encoder.passages import Passage, scored_by_length
from vitascope._core.errors import InputError
from vitascope._core.text import shorten

NETWORK_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"


class OnnxModel:
    def __init__(self, folder: Path, *, outputs: int) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        # Idle threads would spin, on the cores that the rest of the service needs.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
            self._session = onnxruntime.InferenceSession(
                folder / NETWORK_FILE, options, ["CPUExecutionProvider"]
            )
        except Exception as error:  # Neither library has a narrower class for a damaged file.
            raise InputError(f"{folder} cannot be loaded: {shorten(str(error), 200)}") from None
        self._inputs = [wanted.name for wanted in self._session.get_inputs()]
        if len(self([Passage("", "")])[0]) != outputs:
            raise InputError(f"{folder} does not have one output for each signal of its student")

    def __call__(self, passages: Sequence[Passage]) -> list[list[float]]:
        return scored_by_length(passages, self._score)

    def _score(self, passages: Sequence[Passage]) -> list[list[float]]:
        encodings = self._tokenizer.encode_batch([tuple(passage) for passage in passages])
        arrays = {
            "input_ids": [encoding.ids for encoding in encodings],
            "attention_mask": [encoding.attention_mask for encoding in encodings],
            "token_type_ids": [encoding.type_ids for encoding in encodings],
        }
        feed = {name: numpy.array(arrays[name], numpy.int64) for name in self._inputs}
        return list(self._session.run(None, feed)[0].tolist())
