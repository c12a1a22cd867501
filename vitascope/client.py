"""Start runs on an orchestrator and read their results, from Python:

    client = Client("127.0.0.1:50050")
    client.start("nightly", ["tasks"], agent="grpc://127.0.0.1:50060", num_trials=4)
    print(client.wait("nightly").scores.avg.value)

Results are the messages of orchestrator.proto.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import grpc

from vitascope._errors import VitascopeError
from vitascope._rpc import LIMITS, status_as_errors
from vitascope._tasks import load_tasks
from vitascope.v1 import orchestrator_pb2 as pb
from vitascope.v1.orchestrator_pb2_grpc import OrchestratorServiceStub
from vitascope.v1.trajectory_pb2 import EVALUATION_TYPE_TRAJECTORY

__all__ = ["Client", "VitascopeError"]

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
        parts = [pb.StartRunRequest(run=pb.Run(name=name, settings=settings))]
        parts += [pb.StartRunRequest(task=task) for task in loaded]
        with self._orchestrator() as stub:
            return stub.StartRun(iter(parts)).run

    def wait(self, name: str) -> pb.Report:
        """The report, once work on the run has ended."""
        with self._orchestrator() as stub:
            for progress in stub.WatchRun(pb.WatchRunRequest(run=name)):
                if progress.failure:
                    raise VitascopeError(progress.failure)
        return self.report(name)

    def cancel(self, name: str) -> None:
        with self._orchestrator() as stub:
            stub.CancelRun(pb.CancelRunRequest(run=name))

    def report(self, name: str) -> pb.Report:
        with self._orchestrator() as stub:
            return stub.GetReport(pb.GetReportRequest(run=name)).report

    def trials(self, name: str, *, full: bool = False) -> list[pb.Trial]:
        """With `full`, each has its conversation and grades."""
        with self._orchestrator() as stub:
            return [
                found.trial for found in stub.ListTrials(pb.ListTrialsRequest(run=name, full=full))
            ]

    @contextmanager
    def _orchestrator(self) -> Iterator[OrchestratorServiceStub]:
        options = [*LIMITS, ("grpc.enable_http_proxy", 0)]
        with (
            grpc.insecure_channel(self._address, options) as channel,
            status_as_errors(f"the orchestrator at {self._address}"),
        ):
            yield OrchestratorServiceStub(channel)
