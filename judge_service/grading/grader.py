"""From a conversation and its criteria to a grade."""

from copy import deepcopy

from judge_service.asking import JudgeFailure
from judge_service.grading.checks import Evidence, decide
from judge_service.grading.model_judge import METHODS, ModelJudge
from judge_service.grading.reply_check import check_reply
from judge_service.grading.state_check import check_state
from judge_service.grading.user_audit import UserAuditor
from vitascope._criteria import require_gradable
from vitascope._errors import InputError
from vitascope._llm import ChatModel
from vitascope._text import shorten
from vitascope._usage import add_usage
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.judge_pb2 import Criteria, GradeTrajectoryRequest

_LONGEST_DETAIL = 400
_ROUNDING = 1e-9
_FAILS_UNREAD = {
    pb.TERMINATION_MAX_STEPS: "the step limit was reached",
    pb.TERMINATION_TOO_MANY_ERRORS: "the limit on tool errors was reached",
    pb.TERMINATION_INVALID_AGENT_MESSAGE: "the agent's replies were empty",
    pb.TERMINATION_AGENT_ERROR: "the agent could not go on",
}


class Grading:
    """Code decides what it can at once. Of the request, only what a model is to read is kept."""

    def __init__(self, model: ChatModel | None, request: GradeTrajectoryRequest) -> None:
        trajectory, evaluation_type = request.trajectory, request.config.evaluation_type
        criteria = self._criteria = deepcopy(request.criteria)
        require_gradable(criteria, evaluation_type)
        if trajectory.termination == pb.TERMINATION_INTERRUPTED:
            raise InputError("an interrupted conversation cannot be graded")
        result = self._result = _checked_by_code(request)
        self._judge: ModelJudge | None = None
        self._auditor = UserAuditor(model, request) if model and request.config.audit_user else None
        for_model = [criterion for criterion in criteria.rubric if not criterion.checks_json]
        if trajectory.termination in _FAILS_UNREAD:
            _conclude(result, _FAILS_UNREAD[trajectory.termination], trajectory.error)
        elif evaluation_type == pb.EVALUATION_TYPE_STATE and criteria.HasField("required_state"):
            _grade_by_state(result)
        elif criteria.rubric and not for_model:
            _weigh(result, criteria)
        elif model:
            result.model, self._judge = model.name, ModelJudge(model, request, for_model)
        else:
            result.verdict = pb.VERDICT_UNGRADED
            result.detail = (
                f"{len(for_model)} of its criteria have no check, and no model judged them"
            )

    async def finish(self) -> pb.Grade:
        result = self._result
        if self._judge:
            try:
                result.criteria.extend(await self._judge.judge())
            except JudgeFailure as failure:
                result.verdict, result.detail = pb.VERDICT_INVALID, str(failure)
            result.windows.extend(self._judge.windows)
            for window in result.windows:
                add_usage(result.usage, window.usage)
            if not result.verdict:
                _weigh(result, self._criteria)
        if self._auditor and self._auditor.has_work and result.verdict != pb.VERDICT_INVALID:
            await _audit(result, self._auditor)
        result.create_time.GetCurrentTime()
        return result


async def _audit(result: pb.Grade, auditor: UserAuditor) -> None:
    try:
        await auditor.finish()
    except JudgeFailure as failure:
        result.verdict, result.detail = pb.VERDICT_INVALID, f"auditing the user, {failure}"
        result.ClearField("score")
    result.model = auditor.model.name
    result.user_audit.CopyFrom(auditor.audit)
    add_usage(result.usage, auditor.audit.question.usage)


def _checked_by_code(request: GradeTrajectoryRequest) -> pb.Grade:
    evidence, criteria = Evidence(request.trajectory), request.criteria
    result = pb.Grade(evaluation_type=request.config.evaluation_type, reply=check_reply(evidence))
    if criteria.HasField("required_state") and request.trajectory.final_state_json:
        result.state_check.CopyFrom(check_state(criteria.required_state, evidence))
    # Even for a trial that fails unread, since it may also have been unsafe.
    result.criteria.extend(
        decide(c, evidence, result.reply) for c in criteria.rubric if c.checks_json
    )
    return result


def _weigh(result: pb.Grade, criteria: Criteria) -> None:
    unmet = [found for found in result.criteria if not found.met]
    failure = f"{len(unmet)} of {len(result.criteria)} criteria unmet" if unmet else ""
    # A judge that reads no rubric gives one verdict on the goal, which cannot be weighed.
    if not result.windows or METHODS[result.evaluation_type].rubric:
        position = {criterion.id: n for n, criterion in enumerate(criteria.rubric)}
        result.criteria.sort(key=lambda found: position[found.id])
        weights = [c.weight if c.HasField("weight") else 1 for c in criteria.rubric]
        met = sum(
            weight for weight, found in zip(weights, result.criteria, strict=True) if found.met
        )
        result.score = met / (sum(weights) or 1)
        threshold = criteria.threshold if criteria.HasField("threshold") else 1
        blocked = any(criteria.rubric[position[found.id]].blocking for found in unmet)
        if result.score >= threshold - _ROUNDING and not blocked:
            failure, unmet = "", []
    _conclude(result, failure, *(f.reason if f.by_code else f.description for f in unmet))


def _grade_by_state(result: pb.Grade) -> None:
    if not result.HasField("state_check"):
        result.verdict, result.detail = pb.VERDICT_INVALID, "the last state was not recorded"
        return
    check = result.state_check
    _conclude(
        result,
        "" if check.matches else "the last state is wrong",
        *(f"missing {line}" for line in check.missing),
        *(f"unexpected {line}" for line in check.unexpected),
    )


def _conclude(result: pb.Grade, failure: str, *particulars: str) -> None:
    """Pass, unless there is a failure to name."""
    result.verdict = pb.VERDICT_FAILED if failure else pb.VERDICT_PASSED
    listed = "; ".join(filter(None, dict.fromkeys(particulars)))
    result.detail = shorten(f"{failure}: {listed}" if listed else failure, _LONGEST_DETAIL)
