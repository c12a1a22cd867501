"""Certificates, one to a file. The format is described in docs/reference/gold-labels.md."""

from collections.abc import Iterable
from pathlib import Path

from google.protobuf import json_format

from vitascope._core.errors import InputError, PreconditionError
from vitascope._core.text import shorten
from vitascope._io.documents import read_json
from vitascope._io.proto_json import parse_message
from vitascope._io.replacing import PUBLIC, replacing
from vitascope.v1.diagnosis_pb2 import SIGNAL_KIND_MODEL, Certificate, Signal

FORMAT_VERSION = 1
DEFAULT_FOLDER = Path(".vitascope/certificates")


def read_certificates(folder: Path) -> list[Certificate]:
    """The certificates in a folder, which need not exist."""
    return [_read(path) for path in sorted(folder.glob("[!.]*.json"))]


def write_certificate(folder: Path, certificate: Certificate) -> Path:
    certificate.format_version = FORMAT_VERSION
    with replacing(path := _path(folder, certificate.signal), PUBLIC) as file:
        text = json_format.MessageToJson(
            certificate, preserving_proto_field_name=True, ensure_ascii=False
        )
        file.write(text + "\n")
    return path


def withdraw_certificate(folder: Path, signal: Signal) -> bool:
    """Remove a signal's certificate, and return whether there was one."""
    had_one = (path := _path(folder, signal)).is_file()
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot remove {path}: {error.strerror}") from None
    return had_one


def is_certified(signal: Signal, certificates: Iterable[Certificate]) -> bool:
    return any(
        (held.signal.fingerprint, held.signal.rubric) == (signal.fingerprint, signal.rubric)
        for held in certificates
    )


def require_certified(
    signals: Iterable[Signal], certificates: Iterable[Certificate], *, to: str, insist: str
) -> None:
    """Raise if a model signal has no certificate. `insist` is how the caller can do without."""
    held = list(certificates)
    for signal in signals:
        if signal.kind == SIGNAL_KIND_MODEL and not is_certified(signal, held):
            why = (
                "its definition, prompt or model is not the one that was certified"
                if any(certificate.signal.id == signal.id for certificate in held)
                else "it has no certificate"
            )
            raise PreconditionError(
                f"{signal.id} cannot {to}: {why}. `vitascope calibrate` gives one, and "
                f"{insist} goes ahead without"
            )


def _path(folder: Path, signal: Signal) -> Path:
    return folder / f"{signal.id}-{signal.fingerprint}.json"


def _read(path: Path) -> Certificate:
    document = read_json(path)
    if not isinstance(document, dict) or "format_version" not in document:
        raise InputError(f"{path} is not a certificate")
    if (version := document["format_version"]) not in (FORMAT_VERSION, str(FORMAT_VERSION)):
        version = shorten(str(version), 20)
        raise InputError(f"{path}: format_version {version} needs a newer version of Vitascope")
    try:
        return parse_message(document, Certificate())
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
