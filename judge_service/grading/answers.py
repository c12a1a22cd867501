"""The schema of the judge's answer on criteria, and its parser.

The schema is the same for any number of criteria, since providers limit its size. A verdict
names the criteria that it settles, and a later window gives only the verdicts that it changes.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, StrictBool

from judge_service.llm_judge.asking import UnreadableError, closed_object, json_object
from vitascope._core.text import shorten, to_json, well_formed
from vitascope.v1.judge_pb2 import Criterion
from vitascope.v1.trajectory_pb2 import CriterionResult

MOST_CITED_STEPS = 8
_HIGHEST_STEP = 99_999


def _word(word: str) -> dict[str, Any]:
    return {"type": "string", "enum": [word]}


# Evidence comes before the reason, and the reason before the verdict that follows from it.
_VERDICT_SCHEMA = closed_object(
    ids={"anyOf": [_word("all"), {"type": "array", "items": {"type": "string"}, "minItems": 1}]},
    steps={
        "type": "array",
        "items": {"type": "integer", "minimum": 0, "maximum": _HIGHEST_STEP},
        "maxItems": MOST_CITED_STEPS,
    },
    reason={"type": "string"},
    met={"type": "boolean"},
)
VERDICTS_SCHEMA = {"type": "array", "items": _VERDICT_SCHEMA, "minItems": 1}


class _Verdict(BaseModel):
    ids: Literal["all"] | list[str]
    steps: list[int]
    reason: str
    met: StrictBool


class _Verdicts(BaseModel):
    verdicts: Literal["unchanged"] | list[_Verdict]


@dataclass(frozen=True)
class Answer:
    results: list[CriterionResult]
    notes: str

    def as_json(self) -> str:
        alike = defaultdict(list)
        for result in self.results:
            alike[tuple(result.steps), result.reason, result.met].append(result.id)
        verdicts = [
            {"ids": ids, "steps": steps, "reason": reason, "met": met}
            for (steps, reason, met), ids in alike.items()
        ]
        return to_json(({"notes": self.notes} if self.notes else {}) | {"verdicts": verdicts})


def answer_schema(*, sliding: bool = False, notes: bool = False) -> dict[str, Any]:
    verdicts = {"anyOf": [VERDICTS_SCHEMA, _word("unchanged")]} if sliding else VERDICTS_SCHEMA
    return closed_object(**({"notes": {"type": "string"}} if notes else {}), verdicts=verdicts)


def read_answer(
    reply: str,
    criteria: Sequence[Criterion],
    last_step: int,
    *,
    notes: bool = False,
    earlier: Sequence[CriterionResult] = (),
) -> Answer:
    """Parse a reply, keeping the `earlier` verdicts that it omits. Steps end at `last_step`."""
    document = json_object(reply)
    wanted = [criterion.id for criterion in criteria]
    if "verdicts" not in document:  # Held to no schema, a model may key each verdict by its id.
        keyed = (id_ for id_ in wanted if isinstance(document.get(id_), dict))
        document["verdicts"], earlier = [document[id_] | {"ids": [id_]} for id_ in keyed], ()
    if notes and not isinstance(document.get("notes"), str):
        raise UnreadableError("it has no text under 'notes'")
    given = _by_criterion(document, wanted, last_step)
    results = {result.id: result for result in earlier}
    results |= {c.id: _result(c, given[c.id]) for c in criteria if c.id in given}
    if missing := [id_ for id_ in wanted if id_ not in results]:
        raise UnreadableError(f"it has no verdict on {', '.join(missing)}")
    return Answer([results[id_] for id_ in wanted], well_formed(document["notes"]) if notes else "")


def _by_criterion(
    document: dict[str, Any], wanted: list[str], last_step: int
) -> dict[str, _Verdict]:
    verdicts = _Verdicts.model_validate(document).verdicts
    given: dict[str, _Verdict] = {}
    for verdict in () if verdicts == "unchanged" else verdicts:
        for id_ in wanted if verdict.ids == "all" else verdict.ids:
            if id_ not in wanted:
                raise UnreadableError(f"{shorten(well_formed(id_), 40)!r} is not an id in the list")
            if unseen := [step for step in verdict.steps if not 0 <= step <= last_step]:
                raise UnreadableError(f"{id_} cites step {unseen[0]}, which was not shown")
            if given.setdefault(id_, verdict).met != verdict.met:
                raise UnreadableError(f"it has opposite verdicts on {id_}")
    return given


def _result(criterion: Criterion, verdict: _Verdict) -> CriterionResult:
    return CriterionResult(
        id=criterion.id,
        description=criterion.description,
        steps=sorted(set(verdict.steps)),
        reason=well_formed(verdict.reason),
        met=verdict.met,
        group=criterion.group,
    )
