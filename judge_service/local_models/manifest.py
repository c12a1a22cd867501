"""`student.json`, the manifest that makes a folder a student."""

from hashlib import file_digest
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError

from judge_service.signals.llm.definition import Definition, Evidence
from judge_service.signals.llm.units import Unit
from vitascope._core.errors import InputError, validation_message
from vitascope._core.text import fingerprint
from vitascope._io.documents import read_json
from vitascope._io.replacing import PUBLIC, replacing

Kind = Literal["encoder", "generative"]
MODEL_FOLDER = "model"
_FILE = "student.json"
_FORMAT_VERSION = 1


class TrainedSignal(BaseModel, defer_build=True):
    """One signal, as the student was trained on it."""

    id: str
    unit: Unit
    evidence: list[Evidence]
    threshold: float = Field(0.5, ge=0, le=1)
    """For an encoder: a unit fails when its chance of failing is at least this."""

    @classmethod
    def of(cls, definition: Definition, threshold: float = 0.5) -> Self:
        return cls(**definition.model_dump(include={"id", "unit", "evidence"}), threshold=threshold)


class Manifest(BaseModel, defer_build=True):
    format_version: int = _FORMAT_VERSION
    kind: Kind
    base: str
    signals: list[TrainedSignal] = Field(min_length=1)
    """In the order of an encoder's outputs."""
    seen_groups: list[str] = []
    """The tasks and queries that it was trained or tuned on."""

    def write(self, folder: Path) -> None:
        with replacing(folder / _FILE, PUBLIC) as file:
            file.write(self.model_dump_json(indent=2) + "\n")


def is_student(folder: Path) -> bool:
    return (folder / _FILE).is_file()


def read_manifest(folder: Path) -> Manifest:
    if not is_student(folder):
        why = f"it has no {_FILE}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} is not a student: {why}. `vitascope distill` makes one")
    document = read_json(path := folder / _FILE)
    version = document.get("format_version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > _FORMAT_VERSION:
        raise InputError(f"{path}: format_version {version} needs a newer version of Vitascope")
    try:
        return Manifest.model_validate(document)
    except ValidationError as error:
        raise InputError(f"{path}: {validation_message(error)}") from None


def fingerprint_of_student(folder: Path, manifest: Manifest) -> str:
    """Hash the student's thresholds and model files. The folder's location is left out."""
    parts = [f"{trained.id} {trained.threshold}" for trained in manifest.signals]
    for path in sorted((folder / MODEL_FOLDER).glob("[!.]*")):
        if path.is_file():
            try:
                with path.open("rb") as file:
                    parts += [path.name, file_digest(file, "sha256").hexdigest()]
            except OSError as error:
                raise InputError(f"{path}: {error.strerror}") from None
    return fingerprint(*parts)
