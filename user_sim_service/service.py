"""The user simulator's gRPC face."""

import grpc

from user_sim_service import model_user
from vitascope import _telemetry
from vitascope._errors import InputError, unknown_name
from vitascope._llm import ChatModel, ModelPool
from vitascope._rpc import ServicerContext, errors_as_status, traceparent_of
from vitascope._text import fingerprint
from vitascope.v1 import user_sim_pb2 as pb
from vitascope.v1 import user_sim_pb2_grpc

_KINDS = (model_user.SIMULATOR, model_user.DUMMY)


class UserSimService(user_sim_pb2_grpc.UserSimServiceServicer):
    full_name: str = pb.DESCRIPTOR.services_by_name["UserSimService"].full_name

    def __init__(self, models: ModelPool) -> None:
        self._models = models

    def add_to(self, server: grpc.aio.Server) -> None:
        user_sim_pb2_grpc.add_UserSimServiceServicer_to_server(self, server)

    async def CheckUser(
        self, request: pb.CheckUserRequest, context: ServicerContext
    ) -> pb.CheckUserResponse:
        async with errors_as_status(context):
            model = await self._model(request.config)
            return pb.CheckUserResponse(
                fingerprint=fingerprint(request.config.kind, model.fingerprint),
                prompts_fingerprint=model_user.PROMPTS.fingerprint,
                usage=await model.probe("user") if request.probe else None,
            )

    async def NextTurn(
        self, request: pb.NextTurnRequest, context: ServicerContext
    ) -> pb.NextTurnResponse:
        async with errors_as_status(context):
            with _telemetry.server_span("user_sim.next_turn", traceparent_of(context)):
                return await model_user.next_turn(await self._model(request.config), request)

    async def _model(self, config: pb.UserConfig) -> ChatModel:
        if config.kind not in _KINDS:
            raise InputError(unknown_name("user", config.kind, _KINDS))
        return await self._models.get(config.model)
