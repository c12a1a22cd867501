"""The tools that an agent was offered, in each provider's spelling."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import AliasChoices, Field, model_validator

from vitascope._chat.fields import Fields
from vitascope._chat.lenient import Lenient, as_text, parsed
from vitascope.v1 import trajectory_pb2 as pb

_SCHEMA_KEYS = ("parameters", "input_schema", "parameters_json_schema", "params")
# Gemini spells JSON Schema's types in capitals.
_UPPER_CASE_TYPE = re.compile(r'"type": "(?:OBJECT|ARRAY|STRING|NUMBER|INTEGER|BOOLEAN|NULL)"')


class ChatTool(Lenient):
    name: str = Field(min_length=1)
    description: str = Field("", validation_alias=AliasChoices("description", "doc"))
    parameters: dict[str, Any] | None = None

    @model_validator(mode="before")
    @classmethod
    def _unwrap(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        fields = Fields(value)
        if not fields.lift("function", "custom", "tool_spec") and value.get("type") != "function":
            fields.left.setdefault("name", value.get("type"))  # One that the provider runs.
        schema = parsed(fields.take(*_SCHEMA_KEYS))
        if isinstance(schema, dict) and len(schema) == 1:  # Bedrock and the AI SDK wrap it.
            schema = parsed(schema.get("json") or schema.get("jsonSchema") or schema)
        return fields.left | {"parameters": schema}

    def as_tool(self) -> pb.Tool:
        schema = _UPPER_CASE_TYPE.sub(lambda found: found[0].lower(), as_text(self.parameters))
        return pb.Tool(name=self.name, description=self.description, parameters_json=schema)


def tools_of(offered: Any) -> list[pb.Tool]:
    """Read a list of tools, or its JSON text. Raises `ValueError` unless all can be read."""
    return [ChatTool.model_validate(tool).as_tool() for tool in _declarations(offered or [])]


def _declarations(offered: Any) -> Iterator[Any]:
    offered = parsed(offered)
    if isinstance(offered, list):
        for each in offered:
            yield from _declarations(each)
    elif not isinstance(offered, dict) or "function" in offered:
        yield offered
    else:
        yield from _in_object(offered)


def _in_object(offered: dict[str, Any]) -> Iterator[Any]:
    fields = Fields(offered)
    keys = list(fields.left)
    if (group := fields.take("tools", "function_declarations")) is not None:
        yield from _declarations(group or [])
    elif "tool_spec" in keys or not all(isinstance(each, dict) for each in fields.left.values()):
        yield offered
    elif keys != ["cache_point"]:  # By name, as the AI SDK's tools and Gemini's own are.
        yield from (tool | {"name": name} for name, tool in offered.items() if tool is not None)
