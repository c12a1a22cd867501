"""A tool: a typed function, whose signature is its schema, and its description."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model

from vitascope._core.text import to_json
from vitascope.v1 import trajectory_pb2 as pb


@dataclass(frozen=True)
class Text:
    """Words for the agent, in both languages. In `Annotated`, it describes an argument."""

    en: str
    zh: str

    def __call__(self, language: pb.Language.ValueType) -> str:
        return self.zh if language == pb.LANGUAGE_CHINESE else self.en


@dataclass(frozen=True)
class Fact:
    """Something that one tool makes known and another needs."""

    name: str
    text: Text


def as_text(words: Text | str) -> Text:
    return words if isinstance(words, Text) else Text(words, words)


_BEFORE = Text("Before: ", "前提：")
_AFTER = Text("After: ", "后续：")
_NEEDS = Text("you need {}.", "需要先有{}。")
_NEEDS_NOTHING = Text("nothing is needed.", "无。")
_LIST_SEPARATOR = Text("; ", "；")


@dataclass(frozen=True)
class Tool:
    name: str
    function: Callable[..., object]
    kind: pb.ToolKind.ValueType
    purpose: Text
    after: Text | None
    needs: tuple[Fact, ...]
    gives: tuple[Fact, ...]
    irreversible: bool

    @cached_property
    def arguments(self) -> type[BaseModel]:
        """Validates a call. Nothing is coerced: sending "2" for 2 is a mistake."""
        fields: dict[str, Any] = {
            # By alias, so that an argument may have the name of one of pydantic's methods.
            f"argument_{position}": (hint, Field(default, alias=name))
            for position, (name, (hint, default)) in enumerate(self._parameters.items())
        }
        config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)
        return create_model(self.name, __config__=config, **fields)

    def run(self, world: object, arguments: BaseModel) -> object:
        values = (value for _, value in arguments)
        return self.function(world, **dict(zip(self._parameters, values, strict=True)))

    def describe(self, language: pb.Language.ValueType) -> pb.Tool:
        needed = _LIST_SEPARATOR(language).join(fact.text(language) for fact in self.needs)
        before = _NEEDS(language).format(needed) if needed else _NEEDS_NOTHING(language)
        lines = [self.purpose(language), _BEFORE(language) + before]
        if self.after:
            lines.append(_AFTER(language) + self.after(language))
        return pb.Tool(
            name=self.name,
            description="\n".join(lines),
            parameters_json=to_json(self._schema(language)),
            kind=self.kind,
            irreversible=self.irreversible,
            needs=[fact.name for fact in self.needs],
            gives=[fact.name for fact in self.gives],
        )

    @cached_property
    def _parameters(self) -> dict[str, tuple[Any, Any]]:
        """Each argument's type and default. The function's first parameter is the world."""
        hints = get_type_hints(self.function, include_extras=True)
        _, *parameters = inspect.signature(self.function).parameters.values()
        for untyped in (p.name for p in parameters if p.name not in hints):
            raise TypeError(f"the argument {untyped} of the tool {self.name} needs a type")
        return {
            p.name: (hints[p.name], ... if p.default is p.empty else p.default) for p in parameters
        }

    def _schema(self, language: pb.Language.ValueType) -> dict[str, Any]:
        schema = self.arguments.model_json_schema()
        del schema["title"], schema["additionalProperties"]
        for name, described in schema["properties"].items():
            described.pop("title", None)
            # An optional argument has its plain type: not every provider takes `anyOf`.
            options = [each for each in described.get("anyOf", ()) if each != {"type": "null"}]
            if len(options) == 1:
                del described["anyOf"]
                described.update(options[0])
            for note in getattr(self._parameters[name][0], "__metadata__", ()):
                if isinstance(note, Text | str):
                    described["description"] = as_text(note)(language)
        return schema
