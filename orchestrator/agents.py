"""The kinds of agent that a run can test, behind one interface."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

import grpc

from orchestrator import model_agent
from orchestrator.conversation import Agent
from orchestrator.remote_agent import remote_agent
from vitascope import __version__
from vitascope._errors import InputError, unknown_name
from vitascope._llm import ChatModel, ModelPool
from vitascope._text import fingerprint
from vitascope.v1.orchestrator_pb2 import AgentConfig
from vitascope.v1.trajectory_pb2 import Setting, Step, Usage

EXAMPLE = "example"


@dataclass(frozen=True)
class Agents:
    models: ModelPool
    example: grpc.aio.Channel
    """Where the example agent is served."""

    async def fingerprint(self, config: AgentConfig) -> str:
        if config.kind == EXAMPLE:
            return fingerprint(EXAMPLE, __version__)
        model = await self._model(config)
        return fingerprint(
            config.kind,
            model.fingerprint,
            str(config.enable_think),
            model_agent.PROMPTS.fingerprint,
        )

    async def probe(self, config: AgentConfig) -> Usage:
        if config.kind == EXAMPLE:
            return Usage()
        tool = model_agent.as_function(model_agent.PROBE_TOOL)
        return await (await self._model(config)).probe("agent", tools=[tool])

    @asynccontextmanager
    async def for_trial(
        self,
        config: AgentConfig,
        setting: Setting,
        history: Sequence[Step],
        seed: int,
        usage: Usage,
    ) -> AsyncIterator[Agent]:
        """`usage` grows as the agent spends."""
        if config.kind == EXAMPLE:
            async with remote_agent(self.example, setting, history, seed, usage) as agent:
                yield agent
        else:
            yield model_agent.ModelAgent(
                config.kind, await self._model(config), setting, history, seed, usage
            )

    async def _model(self, config: AgentConfig) -> ChatModel:
        if config.kind not in model_agent.KINDS:
            raise InputError(unknown_name("agent", config.kind, [*model_agent.KINDS, EXAMPLE]))
        return await self.models.get(config.model, think=config.enable_think)
