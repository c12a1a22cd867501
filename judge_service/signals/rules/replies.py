"""Rules on the form of a reply."""

from collections.abc import Iterator

from judge_service.signals.rules.record import Record
from judge_service.signals.rules.registry import Fault, rule
from vitascope.v1 import diagnosis_pb2 as dx
from vitascope.v1.trajectory_pb2 import STEP_KIND_AGENT


@rule(dx.LOCATION_RESPONSE, dx.CONCERN_RELIABILITY, "Empty reply", "空回复")
def empty_reply(record: Record) -> Iterator[Fault | None]:
    """The agent answered with no words and no calls."""
    for step in record.steps:
        if step.kind == STEP_KIND_AGENT:
            empty = not (step.text.strip() or step.stop or step.unrun_calls)
            yield Fault(step, "", "the reply was empty") if empty else None
