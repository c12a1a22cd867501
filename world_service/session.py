"""One open world. A call either succeeds and reports its changes, or leaves no trace."""

import logging
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from vitascope._domain import Refusal, Tool, ToolError, World
from vitascope._errors import InputError, unknown_name, validation_message
from vitascope._text import to_json
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.world_pb2 import CallResult, WorldSpec
from world_service.changes import State, changes_between
from world_service.registry import Registry

NOTHING_FOUND = "Nothing found."
# A value of the wrong type is refused, as in VitaBench. These faults are errors.
_MALFORMED = ("json_invalid", "model_type", "missing", "extra_forbidden")
_log = logging.getLogger(__name__)


class Session:
    def __init__(self, registry: Registry, spec: WorldSpec, id_seed: str = "") -> None:
        self._toolset = registry.toolset(spec.domains, spec.language)
        self._language = spec.language
        try:
            self._world: World = self._toolset.world.model_validate_json(spec.state_json)
        except ValidationError as error:
            raise InputError(f"environment: {validation_message(error)}") from None
        self._world._language = "chinese" if spec.language == pb.LANGUAGE_CHINESE else "english"
        self._world._id_seed = id_seed

    def setting(self) -> pb.Setting:
        return pb.Setting(
            current_time=self._world.time.isoformat(),
            language=self._language,
            tools=self._toolset.descriptions,
            state_json=self.snapshot(),
        )

    def snapshot(self) -> str:
        return self._world.model_dump_json()

    def call(self, call: pb.ToolCall) -> CallResult:
        try:
            tool = self._toolset.tools.get(call.tool)
            if tool is None:
                raise ToolError(unknown_name("tool", call.tool, self._toolset.tools))
            arguments = _read_arguments(tool, call.arguments_json)
            if tool.kind == pb.TOOL_KIND_WRITE:
                return self._write(tool, arguments)
            return CallResult(
                outcome=pb.OUTCOME_OK, text=_as_text(tool.run(self._world, arguments))
            )
        except Refusal as refusal:
            return CallResult(outcome=pb.OUTCOME_REFUSED, text=f"Refused: {refusal}")
        except ToolError as error:
            return CallResult(outcome=pb.OUTCOME_ERROR, text=f"Error: {error}")
        except Exception as error:
            # An agent must not be able to void its trial with arguments that break a tool.
            _log.exception("the tool %s raised", call.tool)
            text = f"Error: the tool failed on these arguments ({type(error).__name__})"
            return CallResult(outcome=pb.OUTCOME_ERROR, text=text)

    def _write(self, tool: Tool, arguments: BaseModel) -> CallResult:
        before, ids_made = self._state(), self._world._ids_made
        try:
            text = _as_text(tool.run(self._world, arguments))
            changes = list(changes_between(before, self._state()))
        except Exception:
            vars(self._world).update(self._toolset.world.model_validate(before))
            self._world._ids_made = ids_made
            raise
        return CallResult(outcome=pb.OUTCOME_OK, text=text, changes=changes)

    def _state(self) -> State:
        return self._world.model_dump(mode="json")


def _read_arguments(tool: Tool, arguments_json: str) -> BaseModel:
    try:
        return tool.arguments.model_validate_json(arguments_json.strip() or "{}")
    except ValidationError as error:
        malformed = any(found["type"] in _MALFORMED for found in error.errors())
        failure = ToolError if malformed else Refusal
        raise failure(f"bad arguments: {validation_message(error)}") from None


def _as_text(result: Any) -> str:
    if isinstance(result, str):
        return result
    if isinstance(result, list):
        return "\n".join(map(_as_text, result)) or NOTHING_FOUND
    return to_json(to_jsonable_python(result, exclude_none=True))
