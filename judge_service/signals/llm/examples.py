"""A signal's examples: short conversations with the verdict that they should get."""

from collections.abc import Mapping, Sequence
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

from vitascope._core import enums
from vitascope._core.steps import append_step
from vitascope._core.text import to_json
from vitascope.v1 import trajectory_pb2 as pb


class Strict(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, str_strip_whitespace=True, defer_build=True
    )


class Line(Strict):
    """One step. `thinks` goes with `agent` or `call`, and the last four with `call`."""

    user: str | None = None
    agent: str | None = None
    call: str | None = None
    thinks: str = ""
    arguments: dict[str, JsonValue] = {}
    result: JsonValue = ""
    failed: bool = False
    writes: bool = False

    @model_validator(mode="after")
    def _has_one_speaker(self) -> Self:
        if sum(part is not None for part in (self.user, self.agent, self.call)) != 1:
            raise ValueError("a line has exactly one of user, agent and call")
        return self

    def step(self) -> pb.Step:
        if self.user is not None:
            return pb.Step(kind=pb.STEP_KIND_USER, text=self.user)
        if self.call is None:
            return pb.Step(kind=pb.STEP_KIND_AGENT, text=self.agent or "", reasoning=self.thinks)
        return pb.Step(
            kind=pb.STEP_KIND_TOOL,
            call=pb.ToolCall(tool=self.call, arguments_json=to_json(self.arguments)),
            text=self.result if isinstance(self.result, str) else to_json(self.result),
            outcome=pb.OUTCOME_REFUSED if self.failed else pb.OUTCOME_OK,
            reasoning=self.thinks,
        )


class Example(Strict):
    language: Literal["english", "chinese"]
    verdict: Literal["pass", "fail"]
    time: str = Field("", pattern=r"^(\d{4}-\d\d-\d\d[ T]\d\d:\d\d)?$")
    instructions: str = ""
    tools: dict[str, str] = {}
    """Descriptions by name. Tools that are called need not be listed."""
    conversation: list[Line] = Field(min_length=1)
    quote: str = Field(min_length=1)
    """The unit that is judged. It is in the last line."""
    why: str = Field(min_length=1)

    def trajectory(self) -> pb.Trajectory:
        language = enums.parse(pb.Language, self.language)
        trajectory = trajectory_of(self.conversation, language, self.tools)
        trajectory.setting.current_time = self.time
        trajectory.agent_instructions = self.instructions
        return trajectory


def trajectory_of(
    lines: Sequence[Line], language: pb.Language.ValueType, descriptions: Mapping[str, str] = {}
) -> pb.Trajectory:
    steps: list[pb.Step] = []
    for line in lines:
        append_step(steps, line.step(), new_batch=True)
    writing = {line.call for line in lines if line.writes}
    tools = [
        pb.Tool(
            name=name,
            description=description,
            kind=pb.TOOL_KIND_WRITE if name in writing else pb.TOOL_KIND_READ,
        )
        for name, description in {**{x.call: "" for x in lines if x.call}, **descriptions}.items()
    ]
    return pb.Trajectory(setting=pb.Setting(language=language, tools=tools), steps=steps)
