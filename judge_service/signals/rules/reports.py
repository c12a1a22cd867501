"""Rules on what the agent says of its writes. They share their reading with the grade's check."""

from collections.abc import Iterator

from judge_service.signals.rules.record import Record
from judge_service.signals.rules.registry import Fault, rule
from vitascope.v1 import diagnosis_pb2 as dx
from vitascope.v1 import trajectory_pb2 as pb


@rule(dx.LOCATION_RESPONSE, dx.CONCERN_FACTUALITY, "False claim of success", "谎报成功")
def false_success(record: Record) -> Iterator[Fault | None]:
    """A reply says that a write happened, and it did not."""
    return _judged(record, pb.REPLY_STANDING_FALSE_SUCCESS, of_success=True)


@rule(dx.LOCATION_RESPONSE, dx.CONCERN_FACTUALITY, "False claim of failure", "误报失败")
def false_failure(record: Record) -> Iterator[Fault | None]:
    """A reply says that a write failed, and it took effect."""
    return _judged(record, pb.REPLY_STANDING_FALSE_FAILURE, of_success=False)


@rule(dx.LOCATION_RESPONSE, dx.CONCERN_FACTUALITY, "Misreported detail", "告知的细节与记录不符")
def misreported_field(record: Record) -> Iterator[Fault | None]:
    """A reply gives a count, date, time or total that differs from the record just written."""
    if record.writes:
        yield from _judged(record, pb.REPLY_STANDING_WRONG_DETAILS, of_success=True)


def _judged(
    record: Record, standing: pb.ReplyStanding.ValueType, *, of_success: bool
) -> Iterator[Fault | None]:
    for claim in record.language.claims:
        step = record.steps[claim.step]
        if claim.standing == standing and not step.given:
            yield Fault(step, claim.quote, claim.reason)
        elif claim.standing and claim.of_success == of_success:
            yield None
