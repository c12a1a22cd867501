"""A user's folder: her files, the `vitascope` processes that she starts, and their store."""

import asyncio
import json
import os
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from subprocess import PIPE
from typing import Any, NamedTuple

from faults.campaign import Campaign
from faults.models import Models
from vitascope._core.usage import ROLES
from vitascope._grpc.orchestrator import Orchestrator
from vitascope._grpc.rpc import open_channel
from vitascope.v1.orchestrator_pb2 import Report, Trial
from vitascope.v1.trajectory_pb2 import VERDICT_PASSED
from vitascope_cli.hosting.stack import Startup, hosting

ROOT = Path(__file__).parents[2]
TASK = json.loads((ROOT / "examples" / "tasks.json").read_bytes())[0]
RUN = "run tasks.json --agent-llm agent --user-llm user --evaluator-llm judge"
PATIENCE_SECONDS = 240
Process = asyncio.subprocess.Process


class Ended(NamedTuple):
    status: int
    out: str
    err: str


class Stored(NamedTuple):
    report: Report
    trials: list[Trial]

    @classmethod
    async def read(cls, orchestrator: Orchestrator, run: str) -> "Stored":
        trials = [trial async for trial in orchestrator.trials(run, full=True)]
        return cls(await orchestrator.report(run), trials)

    @property
    def passed(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.verdict == VERDICT_PASSED]


class Workplace:
    def __init__(self, campaign: Campaign, case: str, models: Models | None = None) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=campaign.folder))
        self.store = self.folder / ".vitascope" / "store.db"
        self.expect = partial(campaign.expect, case)
        self.expect_equal = partial(campaign.expect_equal, case)
        self._env = {k: v for k, v in os.environ.items() if not k.startswith(("VITA", "OTEL_"))}
        self._env["TMPDIR"] = str(campaign.folder)  # A killed process leaves its socket behind.
        (self.folder / "tasks.json").write_text(json.dumps([TASK]))
        if models:
            self.use(map(models.entry, ROLES))

    def use(self, entries: Iterable[dict[str, Any]]) -> None:
        (self.folder / "models.yaml").write_text(json.dumps({"models": list(entries)}))

    @asynccontextmanager
    async def started(self, command: str, under: Sequence[str] = ()) -> AsyncIterator[Process]:
        process = await asyncio.create_subprocess_exec(
            *(*under, sys.executable, "-m", "vitascope_cli", *command.split()),
            cwd=self.folder,
            env=self._env,
            stdout=PIPE,
            stderr=PIPE,
        )
        try:
            yield process
        finally:
            if process.returncode is None:
                process.kill()
                await process.wait()

    async def ended(self, process: Process, status: int, says: str = "") -> Ended:
        """Wait for it, and check its status and its message."""
        out, err = await asyncio.wait_for(process.communicate(), PATIENCE_SECONDS)
        ended = Ended(await process.wait(), out.decode(), err.decode())
        is_right = ended.status == status and says in ended.err
        self.expect(is_right, f"it should end with status {status} and say {says!r}", ended)
        self.expect("Traceback" not in ended.err, "it should print no traceback", ended.err)
        return ended

    async def run(
        self, command: str, status: int = 0, says: str = "", under: Sequence[str] = ()
    ) -> Ended:
        async with self.started(command, under) as process:
            return await self.ended(process, status, says)

    async def stored(self, run: str = "r") -> Stored:
        """Read from a copy, so that the next command finds the store as the last one left it."""
        with tempfile.TemporaryDirectory(dir=self.folder) as copy:
            for file in self.store.parent.glob("store.db*"):
                if file.is_file():
                    shutil.copyfile(file, Path(copy, file.name))
            hosted = hosting(["orchestrator"], startup=Startup(), store=f"{copy}/store.db")
            async with hosted as address, open_channel(address) as channel:
                orchestrator = Orchestrator(channel, "the campaign")
                if await orchestrator.has_run(run):
                    return await Stored.read(orchestrator, run)
        return Stored(Report(), [])

    async def complete(self, command: str, run: str = "r") -> Stored:
        """The command should finish the run, and leave what was finished as it was."""
        before = await self.stored(run)
        await self.run(command)
        after = await self.stored(run)
        self.expect(after.trials and after.passed == after.trials, "every trial should pass")
        self.expect_kept(before, after)
        return after

    def expect_kept(self, before: Stored, after: Stored) -> None:
        for was in before.passed:
            now = Trial()
            now.CopyFrom(after.trials[was.number])
            if not was.signal_standings:  # It was stopped between its grade and its diagnosis.
                now.ClearField("signal_standings")
                now.diagnosis.CopyFrom(was.diagnosis)
            unlike = [
                f.name
                for f in was.DESCRIPTOR.fields
                if getattr(was, f.name) != getattr(now, f.name)
            ]
            self.expect(not unlike, "a finished trial should stay as it is", unlike)


async def until(condition: Callable[[], object], process: Process, pause: float = 0.002) -> None:
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not condition() and process.returncode is None:  # noqa: ASYNC110
            await asyncio.sleep(pause)


async def until_requests(models: Models, more: int, process: Process) -> None:
    total = models.requests + more
    await until(lambda: models.requests >= total, process)
