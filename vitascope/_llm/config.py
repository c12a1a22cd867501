"""`models.yaml`: which models exist, where they are and what they cost."""

import os
import re
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    PrivateAttr,
    ValidationError,
    field_validator,
    model_validator,
)

from vitascope._core.errors import InputError, unknown_name, validation_message
from vitascope._core.tokens import Tokens
from vitascope._io.documents import read_yaml
from vitascope._llm.listing import listed

_STUDENT_PREFIX = "local:"
_MISSPELT = 0.8
_CREDENTIAL_ENDINGS = ("api_key", "apikey", "secret", "password", "authorization", "access_token")
_VARIABLE = re.compile(r"\$\{(\w+)\}")


class Prices(BaseModel):
    """Dollars for a million tokens."""

    model_config = ConfigDict(allow_inf_nan=False)

    prompt_price: float = Field(ge=0)
    completion_price: float = Field(ge=0)
    cached_prompt_price: float | None = Field(None, ge=0)
    cache_write_price: float | None = Field(None, ge=0)

    @property
    def are_stated(self) -> bool:
        """Whether there is a price. VitaBench writes two zeros for none, and never a third."""
        return bool(self.prompt_price or self.completion_price) or self.cached_prompt_price == 0

    def of(self, tokens: Tokens) -> float:
        """The cost of a reply."""
        cost = tokens.input * self.prompt_price + tokens.output * self.completion_price
        if self.cached_prompt_price is not None:
            cost += tokens.cache_read * (self.cached_prompt_price - self.prompt_price)
        if self.cache_write_price is not None:
            cost += tokens.cache_write * (self.cache_write_price - self.prompt_price)
        return cost / 1e6


class ModelEntry(BaseModel):
    """One model. Keys that are not declared here are parameters of its requests."""

    model_config = ConfigDict(extra="allow", frozen=True, allow_inf_nan=False)
    __pydantic_extra__: dict[str, JsonValue]

    name: str
    model: str | None = None
    base_url: str | None = Field(None, repr=False)
    api_key: str | None = Field(None, repr=False)
    headers: dict[str, str] = Field({}, repr=False)
    timeout: float = Field(600, gt=0)
    max_retries: int = Field(6, ge=0)
    max_concurrent_requests: int | None = Field(None, gt=0)
    requests_per_minute: float | None = Field(None, gt=0)
    cost_1m_token_dollar: Prices | None = None
    # VitaBench's files have this key. It limits nothing there either, and providers reject it.
    max_input_tokens: int | None = None
    _inherited: frozenset[str] = PrivateAttr(frozenset())

    @field_validator("base_url")
    @classmethod
    def _is_http(cls, url: str | None) -> str | None:
        if url is not None:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                raise ValueError("should be an http:// or https:// address")
        return url

    @field_validator("headers", mode="before")
    @classmethod
    def _numbers_as_text(cls, headers: Any) -> Any:
        if not isinstance(headers, dict):
            return headers or {}
        return {k: str(v).lower() if isinstance(v, int | float) else v for k, v in headers.items()}

    @model_validator(mode="after")
    def _has_no_stray_keys(self) -> Self:
        # Any other key is sent to the provider, which is no place for a misspelt secret.
        for key in self.__pydantic_extra__:
            if get_close_matches(key, ModelEntry.model_fields, n=1, cutoff=_MISSPELT):
                raise ValueError(unknown_name("key", key, ModelEntry.model_fields))
            if self.base_url and key.lower().endswith(_CREDENTIAL_ENDINGS):
                raise ValueError(
                    f"{key} would be sent in the request's body; use api_key or headers"
                )
        return self

    @property
    def provider_model(self) -> str:
        """The model's name at its provider."""
        return self.model or self.name

    @property
    def endpoint(self) -> str:
        """Its server, or else its provider."""
        return (
            urlsplit(self.base_url).netloc if self.base_url else self.provider_model.split("/")[0]
        )

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self.__pydantic_extra__)

    def inherits(self, key: str) -> bool:
        """Whether the key comes from the file's `default`."""
        return key in self._inherited


class ModelCatalog:
    """The models that a process may call. An RPC can name one, and never add one."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self._default, self._entries = _read_entries(path) if path else ({}, {})
        self._unlisted: set[str] = set()

    def allow(self, *names: str) -> None:
        """Let each `provider/model` or `local:DIR` be used with no entry. For the command line.

        A bare name that litellm knows will do only with no file, where it cannot be a slip.
        """
        for name in set(names) - self._entries.keys() - {""}:
            if "/" in name or name.startswith(_STUDENT_PREFIX) or (not self._path and listed(name)):
                self._entries[name] = {"name": name}
                self._unlisted.add(name)

    def student_folder(self, entry: ModelEntry) -> Path | None:
        """A distilled judge's folder, or None. The models file's paths are relative to it."""
        if not entry.provider_model.startswith(_STUDENT_PREFIX):
            return None
        folder = Path(entry.provider_model.removeprefix(_STUDENT_PREFIX))
        with suppress(RuntimeError):  # No user has that name, so it is a folder's.
            folder = folder.expanduser()
        return self._path.parent / folder if self._path and entry.model else folder

    def entry(self, name: str) -> ModelEntry:
        """A model's entry. It is checked only now, so a file may hold models with unset keys."""
        if name not in self._entries and name.startswith(_STUDENT_PREFIX):
            raise InputError(
                f"unknown model {name!r}: a server opens no folder for a caller, so give the "
                "student a name in the server's models file"
            )
        if name not in self._entries:
            where = self._path or "no models file was given (--models)"
            raise InputError(f"{where}: {unknown_name('model', name, self._entries)}")
        own = self._entries[name]
        # The defaults are a server's address, key and prices, none of which a student has.
        is_student = str(own.get("model", name)).startswith(_STUDENT_PREFIX)
        default = {} if is_student or name in self._unlisted else self._default
        try:
            entry = ModelEntry.model_validate(with_variables(_merge(default, own)))
        except ValidationError as error:
            raise InputError(f"{self._path}: model {name!r}: {validation_message(error)}") from None
        except KeyError as unset:
            raise InputError(
                f"{self._path}: model {name!r} needs the environment variable {unset.args[0]}"
            ) from None
        entry._inherited = frozenset(default.keys() - own.keys())
        return entry


def default_models_file() -> Path | None:
    """The file that the environment names, or else `models.yaml` in the working directory."""
    named = os.environ.get("VITASCOPE_MODELS") or os.environ.get("VITA_MODEL_CONFIG_PATH")
    nearby = Path("models.yaml")
    return Path(named) if named else nearby if nearby.is_file() else None


def _read_entries(path: Path) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """The file's `default`, and its entries by name."""
    document = read_yaml(path, yes_is_text=False)
    if not isinstance(document, dict) or not isinstance(document.get("models"), list):
        raise InputError(f"{path}: expected a `models` list, each entry with a `name`")
    default = document.get("default") or {}
    if not isinstance(default, dict):
        raise InputError(f"{path}: `default` should be a mapping")
    entries: dict[str, dict[str, Any]] = {}
    for index, entry in enumerate(document["models"]):
        name = entry.get("name") if isinstance(entry, dict) else None
        if not isinstance(name, str):
            raise InputError(f"{path}: models[{index}] needs a `name`, in quotes if it is a number")
        if name in entries:
            raise InputError(f"{path}: models[{index}]: the name {name!r} is used twice")
        entries[name] = entry
    return default, entries


def _merge(default: Any, override: Any) -> Any:
    if not (isinstance(default, dict) and isinstance(override, dict)):
        return override
    return default | {key: _merge(default.get(key), value) for key, value in override.items()}


def with_variables(value: Any) -> Any:
    """Replace each `${NAME}`. Raises KeyError for a variable that is not set."""
    if isinstance(value, dict):
        return {key: with_variables(item) for key, item in value.items()}
    if isinstance(value, str):
        # A key that is read from a file often ends in a newline, which no header may hold.
        return _VARIABLE.sub(lambda match: os.environ[match[1]].strip(), value)
    return value
