"""What a task's criteria need in order to be graded, and how they came out in a grade."""

from vitascope._core.errors import TaskError
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.judge_pb2 import Criteria

_BY_RUBRIC = (pb.EVALUATION_TYPE_TRAJECTORY, pb.EVALUATION_TYPE_TRAJECTORY_FULL_TRAJ_RUBRIC)


def require_gradable(criteria: Criteria, evaluation_type: pb.EvaluationType.ValueType) -> None:
    """Refuse a task with nothing to grade against, which would pass whatever the agent did."""
    if not (criteria.rubric or criteria.required_state.records):
        raise TaskError("", "there are no rubrics and no required orders to grade against")
    if evaluation_type == pb.EVALUATION_TYPE_STATE and not criteria.HasField("required_state"):
        for criterion in (c for c in criteria.rubric if not c.checks_json):
            cause = "there are no required orders and this has no check, so `state` cannot grade it"
            raise TaskError(criterion.place, cause)
    if evaluation_type in _BY_RUBRIC and not criteria.rubric:
        raise TaskError("", "there are no rubrics; evaluation type `state` grades without them")


def unmet_criteria(grade: pb.Grade) -> list[pb.CriterionResult]:
    return [result for result in grade.criteria if not (result.met or result.undecided)]


def undecided_criteria(grade: pb.Grade) -> list[pb.CriterionResult]:
    return [result for result in grade.criteria if result.undecided]


def needs_model(criteria: Criteria) -> bool:
    return not (criteria.rubric and all(criterion.checks_json for criterion in criteria.rubric))
