"""From flags to the settings of a run."""

from vitascope._core.errors import InputError
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.judge_pb2 import JudgeConfig

_MODEL_USERS = ("user_simulator", "dummy_user")


def model_choice(flag: str, name: str | None, sampling: pb.Sampling | None) -> pb.ModelChoice:
    if not name:
        hint = " (--agent example needs none)" if flag == "--agent-llm" else ""
        raise InputError(f"{flag} is required: a name in the models file, or PROVIDER/MODEL{hint}")
    return pb.ModelChoice(name=name, sampling=sampling)


def judge_config(
    evaluation_type: pb.EvaluationType.ValueType | None,
    name: str | None,
    sampling: pb.Sampling | None,
    before: JudgeConfig | None = None,
    *,
    audit_user: bool | None = None,
    user_kind: str = "",
) -> JudgeConfig:
    """What the flags leave open stays as it was `before`. A first judge audits a model's user."""
    before = before or JudgeConfig()
    if audit_user is None and before.model.name:
        audit_user = before.audit_user
    # Naming a model for a run that was graded without one asks for that model to be used.
    had_no_model = before.evaluation_type == pb.EVALUATION_TYPE_STATE and not audit_user
    kept_type = None if name and had_no_model else before.evaluation_type
    evaluation_type = evaluation_type or kept_type or pb.EVALUATION_TYPE_TRAJECTORY
    if evaluation_type == pb.EVALUATION_TYPE_STATE and not audit_user:
        return JudgeConfig(evaluation_type=evaluation_type)
    if audit_user is None:
        audit_user = bool(name) and user_kind in _MODEL_USERS
    if sampling is None and name in (None, before.model.name):
        sampling = before.model.sampling
    model = pb.ModelChoice(name=name or before.model.name, sampling=sampling)
    return JudgeConfig(evaluation_type=evaluation_type, model=model, audit_user=audit_user)
