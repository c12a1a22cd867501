"""The arguments that the public functions share, and their validation."""

import logging
import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from pydantic import ConfigDict, ValidationError, validate_call

from vitascope._core.errors import InputError, validation_message
from vitascope._io.store_location import DEFAULT_STORE
from vitascope._llm.config import ModelCatalog, default_models_file

if TYPE_CHECKING:
    from vitascope.client import Client

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

StrPath = str | Path
Warn = Callable[[str], object]
log_warning: Warn = logging.getLogger("judge_service").warning


def validated(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Check a call's arguments against the annotations, and raise `InputError` if one is wrong."""
    checking = validate_call(config=ConfigDict(arbitrary_types_allowed=True))(function)

    @wraps(function)
    def call(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        try:
            return checking(*arguments, **keywords)
        except ValidationError as error:
            raise InputError(validation_message(error)) from None

    return call


def model_catalog(models: StrPath | None, client: "Client | None" = None) -> ModelCatalog:
    """Read the models file: the given one, or else the client's, or else the command's default."""
    if client and client.aio.store and not models:
        return client.aio.catalog
    return ModelCatalog(Path(models) if models else default_models_file())


def store_location(store: StrPath | None) -> str:
    return str(store or os.environ.get("VITASCOPE_STORE") or DEFAULT_STORE)
