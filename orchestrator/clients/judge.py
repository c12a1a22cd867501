"""The judge, over gRPC."""

from collections.abc import Coroutine, Sequence

import grpc

from orchestrator.budget.meter import METER
from orchestrator.clients.retrying import MODEL_DEADLINE_SECONDS, Peer
from vitascope._grpc.rpc import trace_metadata
from vitascope.v1 import judge_pb2 as pb
from vitascope.v1.diagnosis_pb2 import Signal
from vitascope.v1.judge_pb2_grpc import JudgeServiceStub
from vitascope.v1.trajectory_pb2 import Grade, Trajectory


class JudgeClient:
    def __init__(self, channel: grpc.aio.Channel) -> None:
        self._stub = JudgeServiceStub(channel)
        self._peer = Peer("the judge service")
        self._grade_bytes: grpc.aio.UnaryUnaryMultiCallable[bytes, pb.GradeTrajectoryResponse]
        self._grade_bytes = channel.unary_unary(
            "/vitascope.v1.JudgeService/GradeTrajectory",
            response_deserializer=pb.GradeTrajectoryResponse.FromString,
        )

    async def check(self, config: pb.JudgeConfig, *, probe: bool) -> pb.CheckJudgeResponse:
        request = pb.CheckJudgeRequest(config=config, probe=probe)
        return await self._peer.check(
            lambda: self._stub.CheckJudge(request, timeout=MODEL_DEADLINE_SECONDS)
        )

    def grade(self, request: pb.GradeTrajectoryRequest) -> Coroutine[None, None, Grade]:
        """Only its bytes are kept during the wait, which are half the size."""
        return self._grade(request.SerializeToString())

    async def _grade(self, request: bytes) -> Grade:
        if meter := METER.get():
            parsed = pb.GradeTrajectoryRequest.FromString(request)
            response = await meter.metered(
                "judge", parsed, lambda again: self._send_grading(again.SerializeToString())
            )
            return response.grade
        return (await self._send_grading(request)).grade

    async def _send_grading(self, request: bytes) -> pb.GradeTrajectoryResponse:
        return await self._peer.call(
            lambda: self._grade_bytes(
                request, timeout=MODEL_DEADLINE_SECONDS, metadata=trace_metadata()
            )
        )

    async def prepare_signals(self, request: pb.PrepareSignalsRequest) -> pb.PrepareSignalsResponse:
        if meter := METER.get():
            return await meter.metered("judge", request, self._prepare_signals)
        return await self._prepare_signals(request)

    async def _prepare_signals(
        self, request: pb.PrepareSignalsRequest
    ) -> pb.PrepareSignalsResponse:
        return await self._peer.check(
            lambda: self._stub.PrepareSignals(request, timeout=MODEL_DEADLINE_SECONDS)
        )

    async def plan_diagnosis(
        self, trajectory: Trajectory, signals: Sequence[Signal]
    ) -> pb.PlanDiagnosisResponse:
        request = pb.PlanDiagnosisRequest(trajectory=trajectory, signals=signals)
        return await self._peer.check(
            lambda: self._stub.PlanDiagnosis(request, timeout=MODEL_DEADLINE_SECONDS)
        )

    async def diagnose(self, request: pb.DiagnoseRequest) -> pb.DiagnoseResponse:
        if meter := METER.get():
            return await meter.metered("judge", request, self._diagnose)
        return await self._diagnose(request)

    async def _diagnose(self, request: pb.DiagnoseRequest) -> pb.DiagnoseResponse:
        return await self._peer.call(
            lambda: self._stub.Diagnose(
                request, timeout=MODEL_DEADLINE_SECONDS, metadata=trace_metadata()
            )
        )
