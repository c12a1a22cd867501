"""The judges of one process: models behind an API, and the students that it hosts."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import anyio

from judge_service.local_models.encoder.judging import Encoder
from judge_service.local_models.manifest import MODEL_FOLDER, fingerprint_of_student, read_manifest
from judge_service.signals.llm.judging import ChatJudge
from vitascope._core.errors import PreconditionError, needing_extra
from vitascope._llm import ChatModel, ModelPool
from vitascope.v1.trajectory_pb2 import ModelChoice

if TYPE_CHECKING:
    from vitascope._llm.transport import Transport


class _Hosted(NamedTuple):
    fingerprint: str
    engine: "Encoder | Transport"


class Judges:
    """A `JudgePool`. A student is loaded on first use and never reloaded."""

    def __init__(self, models: ModelPool) -> None:
        self._models = models
        self._hosted: dict[Path, _Hosted] = {}
        self._loading = anyio.Lock()

    async def get(self, choice: ModelChoice) -> ChatJudge | Encoder:
        if (hosted := await self._student(choice)) is None:
            return ChatJudge(await self._models.get(choice))
        if isinstance(hosted.engine, Encoder):
            return hosted.engine
        return ChatJudge(self._models.hosted(choice, hosted.engine, hosted.fingerprint))

    async def for_rubrics(self, choice: ModelChoice) -> ChatModel:
        """Return the chat model that grades rubrics. An encoder cannot, and is refused."""
        if isinstance(judge := await self.get(choice), Encoder):
            raise PreconditionError(
                f"{choice.name} is an encoder student, which cannot grade rubrics: it only scores "
                f"{', '.join(judge.trained)}. Grade with a chat model or a generative student"
            )
        return judge.model

    def is_student(self, choice: ModelChoice) -> bool:
        return self._models.student_folder(choice) is not None

    async def _student(self, choice: ModelChoice) -> _Hosted | None:
        if (folder := self._models.student_folder(choice)) is None:
            return None
        if folder not in self._hosted:
            async with self._loading:
                if folder not in self._hosted:
                    self._hosted[folder] = await anyio.to_thread.run_sync(_load, folder)
        return self._hosted[folder]


def _load(folder: Path) -> _Hosted:
    manifest = read_manifest(folder)
    fingerprint = fingerprint_of_student(folder, manifest)
    if manifest.kind == "encoder":
        with needing_extra("local", "serving an encoder student"):
            from judge_service.local_models.encoder.onnx_model import OnnxModel
        score = OnnxModel(folder / MODEL_FOLDER, outputs=len(manifest.signals))
        return _Hosted(fingerprint, Encoder(manifest.signals, score, fingerprint))
    with needing_extra("train", "hosting a generative student"):
        from judge_service.local_models.generative import LocalTransport
    return _Hosted(fingerprint, LocalTransport(folder / MODEL_FOLDER))
