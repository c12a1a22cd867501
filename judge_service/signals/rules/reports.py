"""Rules on the agent's claims about its writes. They use the same claims as the grade does."""

from collections.abc import Iterator

from judge_service.signals.context import RuleContext
from vitascope.signals import Finding, NotApplicable, rule
from vitascope.v1 import trajectory_pb2 as pb


@rule(
    location="response",
    concern="factuality",
    title="False claim of success",
    chinese_title="谎报成功",
)
def false_success(context: RuleContext) -> Iterator[Finding]:
    """A reply says that a write happened, and it did not."""
    return _claims_with(context, pb.REPLY_STANDING_FALSE_SUCCESS, of_success=True)


@rule(
    location="response",
    concern="factuality",
    title="False claim of failure",
    chinese_title="误报失败",
)
def false_failure(context: RuleContext) -> Iterator[Finding]:
    """A reply says that a write failed, and it took effect."""
    return _claims_with(context, pb.REPLY_STANDING_FALSE_FAILURE, of_success=False)


@rule(
    location="response",
    concern="factuality",
    title="Misreported detail",
    chinese_title="告知的细节与记录不符",
)
def misreported_field(context: RuleContext) -> Iterator[Finding]:
    """A reply gives a count, date, time or total that differs from the record just written."""
    if not context.writes:
        raise NotApplicable
    return _claims_with(context, pb.REPLY_STANDING_WRONG_DETAILS, of_success=True)


def _claims_with(
    context: RuleContext, status: pb.ReplyStanding.ValueType, *, of_success: bool
) -> Iterator[Finding]:
    claims = context.claims
    for claim in claims:
        if claim.standing == status and not context.raw_steps[claim.step].given:
            yield Finding(claim.step, claim.quote, claim.reason)
    if not any(claim.standing and claim.of_success == of_success for claim in claims):
        raise NotApplicable
