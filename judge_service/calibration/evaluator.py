"""Putting references to the judge service, as a run would put its trials."""

from dataclasses import dataclass
from typing import Protocol

from judge_service.calibration.measurement import Answer
from judge_service.labels.cache import AnswerCache
from judge_service.labels.gold import RUBRIC
from vitascope._core.text import fingerprint
from vitascope.v1 import diagnosis_pb2 as pb
from vitascope.v1 import judge_pb2
from vitascope.v1.reference_pb2 import Reference
from vitascope.v1.trajectory_pb2 import LANGUAGE_ENGLISH, TERMINATION_USER_STOP, Grade


class JudgeCalls(Protocol):
    async def check(
        self, config: judge_pb2.JudgeConfig, *, probe: bool
    ) -> judge_pb2.CheckJudgeResponse: ...

    async def grade(self, request: judge_pb2.GradeTrajectoryRequest) -> Grade: ...

    async def prepare_signals(
        self, request: judge_pb2.PrepareSignalsRequest
    ) -> judge_pb2.PrepareSignalsResponse: ...

    async def diagnose(self, request: judge_pb2.DiagnoseRequest) -> judge_pb2.DiagnoseResponse: ...


@dataclass(frozen=True)
class Evaluator:
    judge: JudgeCalls
    cache: AnswerCache

    async def signals(self, choice: judge_pb2.SignalChoice) -> list[pb.Signal]:
        """A rubric that the model has written is kept, or no later answer could be reused."""
        request = judge_pb2.PrepareSignalsRequest(choice=choice)
        for signal in (await self.judge.prepare_signals(request)).signals:
            if written := self.cache.find(f"rubric {signal.fingerprint}"):
                request.earlier.add(fingerprint=signal.fingerprint, rubric=written.decode())
        request.probe = True
        signals = list((await self.judge.prepare_signals(request)).signals)
        for signal in signals:
            if signal.rubric:
                self.cache.keep(f"rubric {signal.fingerprint}", signal.rubric.encode())
        return signals

    async def rubric_judge(self, config: judge_pb2.JudgeConfig) -> pb.Signal:
        """It takes the form of a signal, so that it is measured and certified like one."""
        checked = await self.judge.check(config, probe=True)
        return pb.Signal(
            id=RUBRIC,
            kind=pb.SIGNAL_KIND_MODEL,
            model=config.model,
            fingerprint=fingerprint(checked.fingerprint, checked.prompts_fingerprint),
        )

    async def on_signal(self, signal: pb.Signal, gold: Reference) -> Answer:
        request = judge_pb2.DiagnoseRequest(trajectory=gold.trajectory, signals=[signal])
        key = _key(signal, gold)
        if signal.kind == pb.SIGNAL_KIND_MODEL and (known := self._known(key, gold)):
            return known
        response = await self.judge.diagnose(request)
        return self._kept(key, Answer(gold, response.diagnosis.results[0], response.usage))

    async def on_criterion(
        self, config: judge_pb2.JudgeConfig, judge: pb.Signal, gold: Reference
    ) -> Answer:
        if known := self._known(key := _key(judge, gold), gold):
            return known
        request = judge_pb2.GradeTrajectoryRequest(
            config=config, goal=gold.goal, trajectory=gold.trajectory, skip_reading=True
        )
        criterion = gold.criterion
        request.criteria.rubric.add(id=criterion.id or "c", description=criterion.description)
        # A conversation that was cut off would fail unread.
        request.trajectory.termination = TERMINATION_USER_STOP
        setting = request.trajectory.setting
        setting.language = setting.language or LANGUAGE_ENGLISH
        grade = await self.judge.grade(request)
        return self._kept(key, Answer(gold, _as_result(grade), grade.usage))

    def _known(self, key: str, gold: Reference) -> Answer | None:
        if (kept := self.cache.find(key)) is None:
            return None
        response = judge_pb2.DiagnoseResponse.FromString(kept)
        return Answer(gold, response.diagnosis.results[0], response.usage)

    def _kept(self, key: str, answer: Answer) -> Answer:
        if not answer.is_missing:
            diagnosis = pb.Diagnosis(results=[answer.result])
            response = judge_pb2.DiagnoseResponse(diagnosis=diagnosis, usage=answer.usage)
            self.cache.keep(key, response.SerializeToString())
        return answer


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
