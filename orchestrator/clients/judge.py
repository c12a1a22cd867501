"""The judge, over gRPC."""

import grpc

from orchestrator.clients.retrying import MODEL_DEADLINE_SECONDS, with_retries
from vitascope._rpc import trace_metadata
from vitascope.v1 import judge_pb2 as pb
from vitascope.v1.judge_pb2_grpc import JudgeServiceStub
from vitascope.v1.trajectory_pb2 import Grade

_SERVICE = "the judge service"


class JudgeClient:
    def __init__(self, channel: grpc.aio.Channel) -> None:
        self._stub = JudgeServiceStub(channel)

    async def check(self, config: pb.JudgeConfig, *, probe: bool) -> pb.CheckJudgeResponse:
        request = pb.CheckJudgeRequest(config=config, probe=probe)
        return await with_retries(
            _SERVICE, lambda: self._stub.CheckJudge(request, timeout=MODEL_DEADLINE_SECONDS)
        )

    async def grade(self, request: pb.GradeTrajectoryRequest) -> Grade:
        response = await with_retries(
            _SERVICE,
            lambda: self._stub.GradeTrajectory(
                request, timeout=MODEL_DEADLINE_SECONDS, metadata=trace_metadata()
            ),
        )
        return response.grade
