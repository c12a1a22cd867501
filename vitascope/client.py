"""Start runs on an orchestrator and read their results, from Python:

    client = Client("127.0.0.1:50050")
    client.start("nightly", ["tasks"], agent="grpc://127.0.0.1:50060", num_trials=4)
    print(client.wait("nightly").scores.avg.value)

Results are the messages of orchestrator.proto.
"""

import os
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import TypeVar

from anyio.from_thread import start_blocking_portal

from vitascope._client import Orchestrator
from vitascope._errors import VitascopeError
from vitascope._rpc import open_channel
from vitascope._tasks import load_tasks
from vitascope.v1 import orchestrator_pb2 as pb
from vitascope.v1.trajectory_pb2 import EVALUATION_TYPE_TRAJECTORY

__all__ = ["Client", "VitascopeError"]

_T = TypeVar("_T")
_Path = str | os.PathLike[str]


class Client:
    """Each call blocks until it is answered, and raises `VitascopeError` with the cause."""

    def __init__(self, address: str = "127.0.0.1:50050") -> None:
        self._address = address

    def start(
        self,
        name: str,
        tasks: _Path | Sequence[_Path],
        *,
        agent: str = "llm_agent",
        agent_llm: str = "",
        user_llm: str = "",
        evaluator_llm: str = "",
        num_trials: int = 1,
        max_concurrency: int = 1,
        seed: int = 300,
    ) -> pb.Run:
        """Start or resume a run. The arguments are those of `vitascope run`."""
        settings = pb.RunSettings(
            num_trials=num_trials,
            max_concurrency=max_concurrency,
            seed=seed,
            max_steps=300,
            max_errors=10,
        )
        settings.agent.kind, settings.agent.model.name = agent, agent_llm
        settings.user.kind, settings.user.model.name = (
            "user_simulator" if user_llm else "scripted",
            user_llm,
        )
        settings.judge.evaluation_type, settings.judge.model.name = (
            EVALUATION_TYPE_TRAJECTORY,
            evaluator_llm,
        )
        loaded = load_tasks(
            [Path(path) for path in ([tasks] if isinstance(tasks, str | os.PathLike) else tasks)]
        )
        return self._call(
            lambda server: server.start(pb.Run(name=name, settings=settings), loaded)
        ).run

    def wait(self, name: str) -> pb.Report:
        """The report, once work on the run has ended."""

        async def watch(server: Orchestrator) -> pb.Report:
            async for progress in server.watch(name):
                if progress.failure:
                    raise VitascopeError(progress.failure)
            return await server.report(name)

        return self._call(watch)

    def cancel(self, name: str) -> None:
        self._call(lambda server: server.cancel(name))

    def report(self, name: str) -> pb.Report:
        return self._call(lambda server: server.report(name))

    def trials(self, name: str, *, full: bool = False) -> list[pb.Trial]:
        """With `full`, each has its conversation and grades."""

        async def collect(server: Orchestrator) -> list[pb.Trial]:
            return [trial async for trial in server.trials(name, full=full)]

        return self._call(collect)

    def _call(self, request: Callable[[Orchestrator], Awaitable[_T]]) -> _T:
        async def connected() -> _T:
            async with open_channel(self._address) as channel:
                return await request(Orchestrator(channel, self._address))

        with start_blocking_portal() as portal:  # A thread, since a notebook has a loop running.
            return portal.call(connected)
