"""The file format of a model signal."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, ValidationError, model_validator

from judge_service.signals.llm.examples import Example, Strict
from judge_service.signals.llm.units import Condition, Unit, steps_to_judge
from judge_service.signals.quotes import is_quoted_from
from vitascope._core import enums
from vitascope._core.errors import InputError, validation_message
from vitascope._io.documents import read_yaml
from vitascope.signals import Concern, Location
from vitascope.v1 import diagnosis_pb2 as pb
from vitascope.v1.judge_pb2 import SignalChoice

Evidence = Literal[
    "user", "replies", "reasoning", "calls", "results", "tools", "time", "instructions"
]
_FOLDER = Path(__file__).parent.parent / "definitions"
_OUTSIDE_THE_GRID = ("guardrail", "user_wise")
_EVIDENCE_OF_UNIT: dict[Unit, set[Evidence]] = {
    "reasoning": {"reasoning"},
    "call": {"calls"},
    "write": {"calls"},
    "action": {"calls", "replies"},
}


class _Title(Strict):
    english: str = Field(min_length=1, max_length=80)
    chinese: str = Field("", max_length=80)


class Definition(Strict):
    format_version: Literal[1] = 1
    id: str = Field(pattern=r"^[a-z][a-z0-9_]{0,62}$")
    title: _Title
    location: Location
    concern: Concern | None = None
    question: str = Field(min_length=1)
    unit: Unit
    units_are: str = Field(min_length=1)
    after: list[Condition] = []
    evidence: list[Evidence]
    passes: list[str] = Field(min_length=1)
    fails: list[str] = Field(min_length=1)
    exemptions: list[str] = []
    check: list[str] = []
    passing_rate: float | None = Field(None, gt=0, le=1)
    examples: list[Example] = []

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if (self.concern is None) != (self.location in _OUTSIDE_THE_GRID):
            raise ValueError("a concern goes with the locations thinking, tool and response")
        if lacking := self.unit_evidence.difference(self.evidence):
            raise ValueError(f"evidence needs {min(lacking)}, since the unit is {self.unit}")
        for number, example in enumerate(self.examples):
            trajectory = example.trajectory()
            last, name = trajectory.steps[-1], f"examples[{number}]"
            if last.index not in steps_to_judge(trajectory, self.unit, self.after):
                raise ValueError(f"{name} does not end in a step that the signal judges")
            if not is_quoted_from(last, example.quote):
                raise ValueError(f"{name}.quote is not in its last line")
        return self

    @property
    def unit_evidence(self) -> set[Evidence]:
        """The kinds of evidence that hold the units themselves."""
        return _EVIDENCE_OF_UNIT.get(self.unit, {"replies"})

    def signal(self) -> pb.Signal:
        concern = enums.parse(pb.Concern, self.concern) if self.concern else pb.CONCERN_UNSPECIFIED
        return pb.Signal(
            id=self.id,
            kind=pb.SIGNAL_KIND_MODEL,
            location=enums.parse(pb.Location, self.location),
            concern=concern,
            title=self.title.english,
            chinese_title=self.title.chinese or self.title.english,
            description=self.question,
            definition_json=self.model_dump_json(exclude_defaults=True),
        )


def read_definition(path: Path) -> Definition:
    try:
        return Definition.model_validate(read_yaml(path))
    except ValidationError as error:
        raise InputError(f"{path}: {validation_message(error)}") from None


def signal_choice(signals: Sequence[str | Path]) -> SignalChoice:
    """Turn ids, group names and definition files into a request, which holds the files' content."""
    choice = SignalChoice()
    for name in signals:
        if str(name).endswith(".py"):
            raise InputError(f"{name}: only `vitascope diagnose` takes a file of rules")
        if isinstance(name, Path) or "." in name or "/" in name:
            choice.definitions_json.append(read_definition(Path(name)).signal().definition_json)
        else:
            choice.ids.append(name)
    return choice


@lru_cache(maxsize=256)
def parse_definition(text: str) -> Definition:
    try:
        return Definition.model_validate_json(text)
    except ValidationError as error:
        raise InputError(f"a signal's definition: {validation_message(error)}") from None


@cache
def built_in_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_FOLDER.glob("*.yaml"))}
