"""Asking the judge service about gold-labelled items, as a run asks it about trials."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass

from judge_service.calibration.measurement import Answer
from judge_service.labels.cache import AnswerCache
from judge_service.labels.gold import RUBRIC
from judge_service.service import JudgeService
from vitascope._core.text import fingerprint
from vitascope._grpc.rpc import open_channel, status_as_errors
from vitascope._grpc.serving import Server, private_address
from vitascope._llm import ModelCatalog, ModelPool
from vitascope.v1 import diagnosis_pb2 as pb
from vitascope.v1 import judge_pb2, judge_pb2_grpc
from vitascope.v1.reference_pb2 import Reference
from vitascope.v1.trajectory_pb2 import LANGUAGE_ENGLISH, TERMINATION_USER_STOP, Grade

# A backstop. The time-out and retries of the judge's model come first.
_DEADLINE_SECONDS = 4 * 3600


@dataclass(frozen=True)
class Evaluator:
    judge: "judge_pb2_grpc.JudgeServiceAsyncStub"
    cache: AnswerCache

    async def signals(self, choice: judge_pb2.SignalChoice) -> list[pb.Signal]:
        """Prepare the chosen signals. A written rubric is cached, since answers depend on it."""
        request = judge_pb2.PrepareSignalsRequest(choice=choice)
        for signal in (await self.judge.PrepareSignals(request, timeout=_DEADLINE_SECONDS)).signals:
            if written := self.cache.get(f"rubric {signal.fingerprint}"):
                request.earlier.add(fingerprint=signal.fingerprint, rubric=written.decode())
        request.probe = True
        signals = (await self.judge.PrepareSignals(request, timeout=_DEADLINE_SECONDS)).signals
        for signal in signals:
            if signal.rubric:
                self.cache.put(f"rubric {signal.fingerprint}", signal.rubric.encode())
        return list(signals)

    async def rubric_judge(self, config: judge_pb2.JudgeConfig) -> pb.Signal:
        """Describe the rubric judge as a signal, so that it is measured and certified like one."""
        request = judge_pb2.CheckJudgeRequest(config=config, probe=True)
        checked = await self.judge.CheckJudge(request, timeout=_DEADLINE_SECONDS)
        return pb.Signal(
            id=RUBRIC,
            kind=pb.SIGNAL_KIND_MODEL,
            model=config.model,
            fingerprint=fingerprint(checked.fingerprint, checked.prompts_fingerprint),
        )

    async def on_signal(self, signal: pb.Signal, gold: Reference) -> Answer:
        request = judge_pb2.DiagnoseRequest(trajectory=gold.trajectory, signals=[signal])
        key = _key(signal, gold)
        if signal.kind == pb.SIGNAL_KIND_MODEL and (cached := self._cached(key, gold)):
            return cached
        response = await self.judge.Diagnose(request, timeout=_DEADLINE_SECONDS)
        return self._store(key, Answer(gold, response.diagnosis.results[0], response.usage))

    async def on_criterion(
        self, config: judge_pb2.JudgeConfig, judge: pb.Signal, gold: Reference
    ) -> Answer:
        if cached := self._cached(key := _key(judge, gold), gold):
            return cached
        request = judge_pb2.GradeTrajectoryRequest(
            config=config, goal=gold.goal, trajectory=gold.trajectory, skip_reading=True
        )
        criterion = gold.criterion
        request.criteria.rubric.add(id=criterion.id or "c", description=criterion.description)
        # A conversation that was cut off would fail unread.
        request.trajectory.termination = TERMINATION_USER_STOP
        setting = request.trajectory.setting
        setting.language = setting.language or LANGUAGE_ENGLISH
        grade = (await self.judge.GradeTrajectory(request, timeout=_DEADLINE_SECONDS)).grade
        return self._store(key, Answer(gold, _as_result(grade), grade.usage))

    def _cached(self, key: str, gold: Reference) -> Answer | None:
        if (stored := self.cache.get(key)) is None:
            return None
        response = judge_pb2.DiagnoseResponse.FromString(stored)
        return Answer(gold, response.diagnosis.results[0], response.usage)

    def _store(self, key: str, answer: Answer) -> Answer:
        if not answer.is_missing:
            diagnosis = pb.Diagnosis(results=[answer.result])
            response = judge_pb2.DiagnoseResponse(diagnosis=diagnosis, usage=answer.usage)
            self.cache.put(key, response.SerializeToString())
        return answer


@asynccontextmanager
async def open_evaluator(catalog: ModelCatalog, cache: AnswerCache) -> AsyncIterator[Evaluator]:
    """Host a judge service on a private socket, and connect to it."""
    with private_address() as address, status_as_errors("the judge service"):
        async with (
            aclosing(ModelPool(catalog)) as models,
            Server(address).serving([JudgeService(models)], grace=0),
            open_channel(address) as channel,
        ):
            yield Evaluator(judge_pb2_grpc.JudgeServiceStub(channel), cache)


def _key(signal: pb.Signal, gold: Reference) -> str:
    asked = gold.goal, gold.criterion.description, signal.rubric
    return signal.fingerprint + fingerprint(*asked, gold.trajectory.SerializeToString())


def _as_result(grade: Grade) -> pb.SignalResult:
    result = pb.SignalResult(signal=RUBRIC)
    if not grade.criteria:
        result.standing, result.detail = pb.SIGNAL_STANDING_INVALID, grade.detail
    elif (verdict := grade.criteria[0]).met:
        result.standing, result.detail = pb.SIGNAL_STANDING_PASSED, verdict.reason
    else:
        result.standing = pb.SIGNAL_STANDING_FAILED
        result.findings.add(
            signal=RUBRIC, step=min(verdict.steps, default=0), reason=verdict.reason
        )
    return result
