"""Putting references to the judge service, as a run would put its trials."""

from dataclasses import dataclass
from typing import Protocol

from judge_service.calibration.measuring import Answer
from judge_service.labels.cache import Journal
from judge_service.labels.references import RUBRIC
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
class Examiner:
    judge: JudgeCalls
    journal: Journal

    async def signals(self, choice: judge_pb2.SignalChoice) -> list[pb.Signal]:
        """A rubric that the model has written is kept, or no later answer could be reused."""
        request = judge_pb2.PrepareSignalsRequest(choice=choice)
        for signal in (await self.judge.prepare_signals(request)).signals:
            if written := self.journal.find(f"rubric {signal.fingerprint}"):
                request.earlier.add(fingerprint=signal.fingerprint, rubric=written.decode())
        request.probe = True
        signals = list((await self.judge.prepare_signals(request)).signals)
        for signal in signals:
            if signal.rubric:
                self.journal.keep(f"rubric {signal.fingerprint}", signal.rubric.encode())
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

    async def on_signal(self, signal: pb.Signal, reference: Reference) -> Answer:
        request = judge_pb2.DiagnoseRequest(trajectory=reference.trajectory, signals=[signal])
        key = _key(signal, reference)
        if signal.kind == pb.SIGNAL_KIND_MODEL and (known := self._known(key, reference)):
            return known
        response = await self.judge.diagnose(request)
        return self._kept(key, Answer(reference, response.diagnosis.results[0], response.usage))

    async def on_criterion(
        self, config: judge_pb2.JudgeConfig, judge: pb.Signal, reference: Reference
    ) -> Answer:
        if known := self._known(key := _key(judge, reference), reference):
            return known
        request = judge_pb2.GradeTrajectoryRequest(
            config=config, goal=reference.goal, trajectory=reference.trajectory, skip_reading=True
        )
        criterion = reference.criterion
        request.criteria.rubric.add(id=criterion.id or "c", description=criterion.description)
        # A conversation that was cut off would fail unread.
        request.trajectory.termination = TERMINATION_USER_STOP
        setting = request.trajectory.setting
        setting.language = setting.language or LANGUAGE_ENGLISH
        grade = await self.judge.grade(request)
        return self._kept(key, Answer(reference, _as_result(grade), grade.usage))

    def _known(self, key: str, reference: Reference) -> Answer | None:
        if (kept := self.journal.find(key)) is None:
            return None
        response = judge_pb2.DiagnoseResponse.FromString(kept)
        return Answer(reference, response.diagnosis.results[0], response.usage)

    def _kept(self, key: str, answer: Answer) -> Answer:
        if not answer.is_missing:
            diagnosis = pb.Diagnosis(results=[answer.result])
            response = judge_pb2.DiagnoseResponse(diagnosis=diagnosis, usage=answer.usage)
            self.journal.keep(key, response.SerializeToString())
        return answer


def _key(signal: pb.Signal, reference: Reference) -> str:
    asked = reference.goal, reference.criterion.description, signal.rubric
    return signal.fingerprint + fingerprint(*asked, reference.trajectory.SerializeToString())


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
