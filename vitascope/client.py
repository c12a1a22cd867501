"""Start runs on an orchestrator and read their results, from Python:

    client = Client("127.0.0.1:50050")
    client.start("nightly", ["tasks"], agent="grpc://127.0.0.1:50060", num_trials=4)
    print(client.wait("nightly").scores.avg.value)

Results are the messages of orchestrator.proto.
"""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from vitascope._core.errors import UnavailableError, VitascopeError
from vitascope._grpc.channels import blocking_service_channel
from vitascope._grpc.credentials import TOKEN_VARIABLE, Credentials
from vitascope._grpc.orchestrator import RECONNECT_SECONDS
from vitascope._grpc.retrying import replacement_pauses, retry_blocking
from vitascope._grpc.rpc import status_as_errors
from vitascope._io.files import UTF_8, checked_encoding
from vitascope._tasks import load_tasks
from vitascope.v1 import orchestrator_pb2 as pb
from vitascope.v1.orchestrator_pb2_grpc import OrchestratorServiceStub
from vitascope.v1.trajectory_pb2 import EVALUATION_TYPE_TRAJECTORY

__all__ = ["Client", "VitascopeError"]

_T = TypeVar("_T")
_Path = str | os.PathLike[str]


class Client:
    """Each call blocks until it is answered, and raises `VitascopeError` with the cause."""

    def __init__(
        self,
        address: str = "127.0.0.1:50050",
        *,
        token: str | None = None,
        tls_ca: _Path | None = None,
        tls_cert: _Path | None = None,
        tls_key: _Path | None = None,
    ) -> None:
        """With no `token`, that in `$VITASCOPE_TOKEN` is sent. The last three are PEM files."""
        self._address = address
        self._name = f"the orchestrator at {address}"
        self._has_a_run = False
        """It has started or followed one, so the orchestrator is worth waiting for."""
        self._credentials = Credentials.read(
            os.environ.get(TOKEN_VARIABLE, "") if token is None else token,
            *(Path(file) if file else None for file in (tls_ca, tls_cert, tls_key)),
        )

    def start(
        self,
        name: str,
        tasks: _Path | Sequence[_Path],
        *,
        agent: str = "llm_agent",
        agent_version: str = "",
        agent_llm: str = "",
        user_llm: str = "",
        evaluator_llm: str = "",
        audit_user: bool = True,
        num_trials: int = 1,
        max_concurrency: int = 1,
        max_cost: float | None = None,
        seed: int = 300,
        encoding: str = UTF_8,
    ) -> pb.Run:
        """Start or resume a run. The arguments are those of `vitascope run`."""
        settings = pb.RunSettings(
            num_trials=num_trials,
            max_concurrency=max_concurrency,
            max_cost_usd=max_cost or 0,
            seed=seed,
            max_steps=300,
            max_errors=10,
        )
        settings.agent.kind, settings.agent.model.name = agent, agent_llm
        settings.agent.version = agent_version
        settings.user.kind, settings.user.model.name = (
            "user_simulator" if user_llm else "scripted",
            user_llm,
        )
        settings.judge.evaluation_type, settings.judge.model.name = (
            EVALUATION_TYPE_TRAJECTORY,
            evaluator_llm,
        )
        settings.judge.audit_user = bool(user_llm and evaluator_llm and audit_user)
        loaded = load_tasks(
            [Path(path) for path in ([tasks] if isinstance(tasks, str | os.PathLike) else tasks)],
            checked_encoding(encoding),
        )
        parts = [pb.StartRunRequest(run=pb.Run(name=name, settings=settings))]
        parts += [pb.StartRunRequest(task=task) for task in loaded]
        with self._orchestrator() as stub:
            run = stub.StartRun(iter(parts)).run
        self._has_a_run = True
        return run

    def wait(self, name: str) -> pb.Report:
        """The report, once work on the run has ended. It outlasts the orchestrator's restart."""
        lost = None
        while True:
            try:
                with self._orchestrator() as stub:
                    for progress in stub.WatchRun(pb.WatchRunRequest(run=name)):
                        lost, self._has_a_run = None, True
                        if progress.failure:
                            raise VitascopeError(progress.failure)
                    return stub.GetReport(pb.GetReportRequest(run=name)).report
            except UnavailableError:
                lost = lost or time.monotonic()
                if not self._has_a_run or time.monotonic() - lost > RECONNECT_SECONDS:
                    raise
            time.sleep(1)

    def cancel(self, name: str) -> None:
        with self._orchestrator() as stub:
            stub.CancelRun(pb.CancelRunRequest(run=name))

    def report(self, name: str) -> pb.Report:
        return self._read(lambda stub: stub.GetReport(pb.GetReportRequest(run=name)).report)

    def trials(self, name: str, *, full: bool = False) -> list[pb.Trial]:
        """With `full`, each has its conversation and grades."""
        request = pb.ListTrialsRequest(run=name, full=full, in_batches=True)
        return self._read(
            lambda stub: [trial for found in stub.ListTrials(request) for trial in found.trials]
        )

    def _read(self, call: Callable[[OrchestratorServiceStub], _T]) -> _T:
        pauses = replacement_pauses() if self._has_a_run else iter(())
        with self._orchestrator() as stub:
            return retry_blocking(self._name, lambda: call(stub), pauses)

    @contextmanager
    def _orchestrator(self) -> Iterator[OrchestratorServiceStub]:
        with (
            closing(blocking_service_channel(self._address, self._credentials)) as channel,
            status_as_errors(self._name),
        ):
            yield OrchestratorServiceStub(channel)
