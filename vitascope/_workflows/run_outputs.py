"""The files that `run` writes for VitaBench's users: `--save-to` and `--csv-output`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from vitascope._formats.vitabench.runs_csv import append_run, read_runs_csv
from vitascope._formats.vitabench.writer import domain_name, require_unique_ids, write_vitabench
from vitascope._grpc.orchestrator import Orchestrator
from vitascope._io.replacing import replacing
from vitascope._workflows.outputs import require_writable
from vitascope.v1.orchestrator_pb2 import Report, Task
from vitascope_cli.render.terminal import note


@dataclass(frozen=True)
class RunOutputs:
    results: Path | None
    csv: Path | None
    tasks: Sequence[Task]

    def require_possible(self, store: str) -> None:
        """What would go wrong at the end is found now, before anything is paid for."""
        for output in filter(None, (self.results, self.csv)):
            require_writable(output, store)
        if self.results:
            require_unique_ids(self.tasks)
        if self.csv:
            read_runs_csv(self.csv)

    async def write(
        self, orchestrator: Orchestrator, report: Report, *, keep_old_results: bool
    ) -> None:
        if self.results and self.results.exists() and keep_old_results:
            note(f"{self.results} is left as it was, since the new file would lack some trials.")
        elif self.results:
            with replacing(self.results) as stream:
                if notice := await write_vitabench(orchestrator, report.run.name, stream):
                    note(notice)
            note(f"Wrote {self.results}.")
        if self.csv:
            await append_run(orchestrator, report, domain_name(self.tasks), self.results, self.csv)
