"""An agent in its own server under a limit on cost. Each message that it is sent is a request."""

from collections.abc import Sequence

from orchestrator.agents.remote_agent import RemoteAgent
from orchestrator.budget.meter import Meter
from orchestrator.episode.conversation import Move
from vitascope.v1.trajectory_pb2 import Step


class MeteredAgent:
    def __init__(self, agent: RemoteAgent, meter: Meter) -> None:
        self.name, self.conversation_id = agent.name, agent.conversation_id
        self.hears_after_stop = agent.hears_after_stop
        self._agent, self._meter = agent, meter
        self._is_at_work = False

    async def act(self, news: Sequence[Step]) -> Move:
        waited = 0.0
        if self._is_at_work:
            await self._meter.go_on()
        else:
            waited = await self._meter.ask("agent", ceiling=0)
        move = await self._agent.act(news)
        # It waits only for the user or for results on its stream. A gateway call could time out.
        waits = move.ends_turn or (move.action.calls and not self._agent.is_in_gateway_call)
        self._is_at_work = not waits
        await self._meter.settle(goes_on=self._is_at_work)
        move.action.usage.retry_wait_seconds += waited
        return move
