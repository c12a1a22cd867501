"""From a conversation and its criteria to a grade."""

from judge_service.grading.model_judge import METHODS, JudgeFailure, ModelJudge
from judge_service.grading.state_check import check_state
from vitascope._criteria import require_gradable
from vitascope._errors import InputError
from vitascope._llm import ChatModel
from vitascope._text import shorten
from vitascope._usage import add_usage
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.judge_pb2 import GradeTrajectoryRequest

_LONGEST_DETAIL = 300
_FAILS_UNREAD = {
    pb.TERMINATION_MAX_STEPS: "the step limit was reached",
    pb.TERMINATION_TOO_MANY_ERRORS: "the limit on tool errors was reached",
    pb.TERMINATION_INVALID_AGENT_MESSAGE: "the agent's replies were empty",
    pb.TERMINATION_AGENT_ERROR: "the agent could not go on",
}


async def grade(model: ChatModel | None, request: GradeTrajectoryRequest) -> pb.Grade:
    """With no model, the state check gives the verdict. Otherwise it only stands beside it."""
    trajectory = request.trajectory
    require_gradable(request.criteria, request.config.evaluation_type)
    if trajectory.termination == pb.TERMINATION_INTERRUPTED:
        raise InputError("an interrupted conversation cannot be graded")
    result = pb.Grade(evaluation_type=request.config.evaluation_type)
    if request.criteria.HasField("required_state") and trajectory.final_state_json:
        result.state_check.CopyFrom(check_state(request.criteria.required_state, trajectory))
    if trajectory.termination in _FAILS_UNREAD:
        _decide(result, _FAILS_UNREAD[trajectory.termination], trajectory.error)
    elif model:
        await _grade_by_model(result, model, request)
    else:
        _grade_by_state(result)
    result.create_time.GetCurrentTime()
    return result


async def _grade_by_model(
    result: pb.Grade, model: ChatModel, request: GradeTrajectoryRequest
) -> None:
    judge = ModelJudge(model, request)
    result.model = model.name
    try:
        result.criteria.extend(await judge.judge())
    except JudgeFailure as failure:
        result.verdict, result.detail = pb.VERDICT_INVALID, str(failure)
    else:
        unmet = [criterion.description for criterion in result.criteria if not criterion.met]
        total = len(result.criteria)
        _decide(result, f"{len(unmet)} of {total} criteria unmet" if unmet else "", *unmet)
        if METHODS[request.config.evaluation_type].rubric:
            result.score = (total - len(unmet)) / total
    result.windows.extend(judge.windows)
    for window in judge.windows:
        add_usage(result.usage, window.usage)


def _grade_by_state(result: pb.Grade) -> None:
    if not result.HasField("state_check"):
        result.verdict, result.detail = pb.VERDICT_INVALID, "the last state was not recorded"
        return
    check = result.state_check
    _decide(
        result,
        "" if check.matches else "the last state is wrong",
        *(f"missing {line}" for line in check.missing),
        *(f"unexpected {line}" for line in check.unexpected),
    )


def _decide(result: pb.Grade, failure: str, *particulars: str) -> None:
    """Pass, unless there is a failure to name."""
    result.verdict = pb.VERDICT_FAILED if failure else pb.VERDICT_PASSED
    listed = "; ".join(filter(None, particulars))
    result.detail = shorten(f"{failure}: {listed}" if listed else failure, _LONGEST_DETAIL)
