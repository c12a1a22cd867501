"""The judge service, for callers that block."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from vitascope._grpc.channels import blocking_service_channel
from vitascope._grpc.credentials import TOKEN_VARIABLE, Credentials
from vitascope._grpc.retrying import brief_pauses, replacement_pauses, retry_blocking
from vitascope.v1 import judge_pb2 as pb
from vitascope.v1.diagnosis_pb2 import Diagnosis, Signal
from vitascope.v1.judge_pb2_grpc import JudgeServiceStub
from vitascope.v1.trajectory_pb2 import Trajectory

# A backstop. The time-out and retries of the judge's model come first.
_DEADLINE_SECONDS = 3600


@dataclass(frozen=True)
class Judge:
    """A client that keeps no connection, so that it can be pickled and used after a fork."""

    address: str
    token: str | None = field(repr=False)
    tls_files: Sequence[Path | None]
    max_concurrency: int

    def prepare(self, choice: pb.SignalChoice) -> list[Signal]:
        certified = [certificate.signal for certificate in choice.certificates]
        request = pb.PrepareSignalsRequest(choice=choice, probe=True, earlier=certified)
        with self._stub() as stub:
            call = partial(stub.PrepareSignals, request, timeout=_DEADLINE_SECONDS)
            return list(retry_blocking(self._name, call, brief_pauses()).signals)

    def diagnose(
        self, trajectories: Sequence[Trajectory], signals: Sequence[Signal]
    ) -> list[Diagnosis]:
        pool = ThreadPoolExecutor(self.max_concurrency)
        with self._stub() as stub:

            def one(trajectory: Trajectory) -> Diagnosis:
                request = pb.DiagnoseRequest(trajectory=trajectory, signals=signals)
                call = partial(stub.Diagnose, request, timeout=_DEADLINE_SECONDS)
                return retry_blocking(self._name, call, replacement_pauses()).diagnosis

            try:
                return list(pool.map(one, trajectories))
            finally:  # After an error or Ctrl-C, closing the channel ends the calls in flight.
                pool.shutdown(wait=False, cancel_futures=True)

    @property
    def _name(self) -> str:
        return f"the judge service at {self.address}"

    @contextmanager
    def _stub(self) -> Iterator[JudgeServiceStub]:
        token = os.environ.get(TOKEN_VARIABLE, "") if self.token is None else self.token
        credentials = Credentials.read(token, *self.tls_files)
        with closing(blocking_service_channel(self.address, credentials)) as channel:
            yield JudgeServiceStub(channel)
