"""Reading RAGTruth's data-to-text records, grouped by source as FaithJudge has them."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, JsonValue, NonNegativeInt, ValidationError

from judge_service.signals.llm.examples import Line, trajectory_of
from judge_service.signals.llm.units import sentence_spans
from vitascope._core.errors import validation_message
from vitascope._core.text import well_formed
from vitascope.v1.reference_pb2 import ORIGIN_PERSON, Reference
from vitascope.v1.trajectory_pb2 import LANGUAGE_ENGLISH

_SIGNAL = "claim_support"
_CREDIT = "RAGTruth's annotators"


class _Span(BaseModel):
    start: NonNegativeInt
    end: NonNegativeInt
    label_type: str = ""


class _Response(BaseModel):
    model: str = ""
    response: str
    labels: list[_Span]


class _Record(BaseModel):
    source_id: int | str
    source: JsonValue
    responses: list[_Response]


def recognises(record: dict[str, Any]) -> bool:
    return "source_id" in record and "responses" in record


def gold_labels_in(document: dict[str, Any]) -> Iterator[Reference]:
    """Yield an item for each response, as the reply to a tool call that returned the source."""
    try:
        record = _Record.model_validate(document)
    except ValidationError as error:
        raise ValueError(validation_message(error)) from None
    for response in record.responses:
        text = well_formed(response.response)
        lines = [
            Line(user="Tell me about this place."),
            Line(call="look_up", result=record.source),
            Line(agent=text),
        ]
        gold = Reference(
            signal=_SIGNAL,
            group=f"ragtruth:{record.source_id}",
            fails=bool(response.labels),
            origin=ORIGIN_PERSON,
            source=f"RAGTruth {record.source_id}, {response.model}",
            trajectory=trajectory_of(lines, LANGUAGE_ENGLISH),
        )
        label = gold.labels.add(
            origin=ORIGIN_PERSON, labeller=_CREDIT, fails=gold.fails, marks_every_fault=True
        )
        if beyond := [span.start for span in response.labels if span.start >= len(text)]:
            raise ValueError(f"a label starts at {beyond[0]}, past the end of its response")
        # Whole sentences, since a span such as "WiFi" may be in the reply more than once.
        for start, end in sentence_spans(text):
            if kinds := [s.label_type for s in response.labels if s.start < end and s.end > start]:
                reason = ", ".join(dict.fromkeys(kinds))
                label.faults.add(signal=_SIGNAL, step=2, quote=text[start:end], reason=reason)
        yield gold
