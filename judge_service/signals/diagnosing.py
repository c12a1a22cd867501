"""From a conversation and some signals to a diagnosis."""

from collections.abc import Sequence

from judge_service.judges import Judge, Judges
from judge_service.local_models.encoder.judging import Encoder
from judge_service.signals.attribution import find_cause
from judge_service.signals.catalogue import fingerprint_of
from judge_service.signals.llm import judging
from judge_service.signals.llm.batches import Batch, batches
from judge_service.signals.rules import run_rules
from judge_service.signals.rules.record import Record
from vitascope._core.errors import InputError, PreconditionError
from vitascope._core.usage import add_usage
from vitascope.v1 import diagnosis_pb2 as pb
from vitascope.v1.judge_pb2 import (
    DiagnoseRequest,
    DiagnoseResponse,
    PlanDiagnosisRequest,
    PlanDiagnosisResponse,
)
from vitascope.v1.trajectory_pb2 import Trajectory


async def diagnose(judges: Judges, request: DiagnoseRequest) -> DiagnoseResponse:
    trajectory, response = request.trajectory, DiagnoseResponse(diagnosis=request.earlier)
    diagnosis, asking = response.diagnosis, await _asking(judges, trajectory, request.signals)
    rules = [signal.id for signal in request.signals if signal.kind == pb.SIGNAL_KIND_RULE]
    grade = request.grade if request.HasField("grade") else None
    record = Record(trajectory, grade, request.criteria)
    found = run_rules(record, rules)
    # One after another, so that a run's concurrency also bounds the requests in flight.
    for model, batch in asking:
        if isinstance(model, Encoder):
            results, question = await model.judge(batch, trajectory)
        else:
            results, question = await judging.judge(model, batch, trajectory)
        found += results
        diagnosis.questions.append(question)
        add_usage(response.usage, question.usage)
    by_id = {result.signal: result for result in found}
    for signal in request.signals:
        unasked = pb.SignalResult(signal=signal.id, standing=pb.SIGNAL_STANDING_NOT_APPLICABLE)
        diagnosis.results.append(by_id.get(signal.id, unasked))
    signals = [*request.earlier_signals, *request.signals]
    diagnosis.ClearField("cause")
    if cause := find_cause(record, grade, request.criteria, diagnosis.results, signals):
        diagnosis.cause.CopyFrom(cause)
    return response


async def plan(judges: Judges, request: PlanDiagnosisRequest) -> PlanDiagnosisResponse:
    response = PlanDiagnosisResponse()
    for model, batch in await _asking(judges, request.trajectory, request.signals):
        response.cache_keys.update(batch.cache_keys())
        if isinstance(model, Encoder):
            response.usage.requests += 1
        else:
            add_usage(response.usage, judging.estimate(model, batch))
    return response


async def _asking(
    judges: Judges, trajectory: Trajectory, signals: Sequence[pb.Signal]
) -> list[tuple[Judge, Batch]]:
    if any(step.index != place for place, step in enumerate(trajectory.steps)):
        raise InputError("a trajectory's steps are numbered from 0, in order")
    asking = []
    judged = [signal for signal in signals if signal.kind == pb.SIGNAL_KIND_MODEL]
    # As it was when it was certified, or when its student was trained.
    alone = {s.id for s in judged if s.calibrated or judges.is_student(s.model)}
    for batch in batches(trajectory, judged, alone):
        model = await judges.get(batch.first.model)
        if any(one.signal.fingerprint != fingerprint_of(one.signal, model) for one in batch.asked):
            raise PreconditionError("the judge's model or prompts have changed; diagnose again")
        asking.append((model, batch))
    return asking
