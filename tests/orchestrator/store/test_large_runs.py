"""Runs that are longer than a page, a batch or a spool's buffer."""

import json
import sys
import tempfile

import pytest

from orchestrator import service
from orchestrator.reporting import report
from orchestrator.runs import upload
from orchestrator.store import run_reader, schema
from tests.orchestrator.store.test_store import FULL_DISK, execute
from tests.support import logs
from tests.support.harness import running
from tests.support.processes import Cli
from vitascope._core.errors import InputError, VitascopeError
from vitascope._formats.reading import read_logs
from vitascope._io import spool
from vitascope.v1.orchestrator_pb2 import ListTrialsRequest, StartRunRequest
from vitascope.v1.orchestrator_pb2_grpc import OrchestratorServiceStub

pytestmark = pytest.mark.anyio
TASK_IDS = ["1", "21", "订单"]
# The kernel's own figure for a child would include the size of this process.
REPORTING_PEAK = """
import atexit, pathlib
atexit.register(lambda: pathlib.Path("peak").write_text(open("/proc/self/status").read()))
from vitascope_cli.main import main
main()
"""


@pytest.fixture
async def harness(stub, tmp_path, store):
    async with running(tmp_path, store=store) as harness:
        yield harness


@pytest.fixture
def results(tmp_path):
    """Two files of the same three tasks, whose second trials fail."""
    runs = [logs.tau_run(task, n, reward=1 - n % 2) for task in TASK_IDS for n in range(3)]
    for run in runs:
        run["traj"][1]["content"] = f"{run['task_id']}, trial {run['trial']}"
    submission = read_logs([logs.write(tmp_path, name, runs) for name in "ab"]).submission
    submission.run.name = "test"
    return submission.run, submission.tasks, submission.imported


def shrink(monkeypatch):
    monkeypatch.setattr(run_reader, "_SUMMARIES_AT_ONCE", 5)
    monkeypatch.setattr(schema, "BODIES_AT_ONCE", 4)
    monkeypatch.setattr(service, "_BATCH_BYTES", 1)
    monkeypatch.setattr(spool, "_BYTES_IN_MEMORY", 1)


async def test_the_size_of_pages_makes_no_difference(harness, results, monkeypatch):
    with monkeypatch.context() as patch:
        shrink(patch)
        await harness.start(*results)
        trials = await harness.finish()
        summary = await harness.report("test", with_task_rows=True)
        tasks = [task async for task in harness.tasks("test")]
        named = [trial async for trial in harness.trials("test", full=True, task_id="1")]
    assert [(t.task.suite, t.trajectory.steps[0].text, t.grades[0].verdict) for t in trials] == [
        (suite, f"{task}, trial {n}", 1 + n % 2)
        for suite in "ab"
        for task in TASK_IDS
        for n in range(3)
    ]
    assert all(trial.diagnosis.results for trial in trials)
    assert named == trials[:3] + trials[9:12]
    assert tasks == list(results[1])
    assert trials == await harness.finish()
    assert summary == await harness.report("test", with_task_rows=True)
    assert [len(row.trials) for row in summary.task_rows] == [3] * 6
    singly = OrchestratorServiceStub(harness.channel).ListTrials(
        ListTrialsRequest(run="test", full=True, task_id="订单")
    )
    assert [response.trial async for response in singly] == trials[6:9] + trials[15:]


async def test_a_reports_lists_end_and_its_totals_do_not(harness, results, monkeypatch):
    shrink(monkeypatch)
    monkeypatch.setattr(report, "MOST_LISTED", 2)
    await harness.start(*results)
    await harness.finish()
    found = await harness.report("test")
    assert [(t.task.id, t.number) for t in found.failures] == [("1", 1), ("21", 1)]
    assert (found.tasks_with_failures, found.scores.counts.failed) == (6, 6)


async def test_an_import_that_fails_at_its_end_stores_nothing(
    harness, results, store, monkeypatch, tmp_path
):
    shrink(monkeypatch)
    run, tasks, trials = results
    with pytest.raises(InputError, match="imported twice"):
        await harness.start(run, tasks, [*trials, trials[0]])
    with monkeypatch.context() as patch, pytest.raises(InputError, match="limited to 0 GiB"):
        patch.setattr(upload, "MOST_IMPORTED_GIBIBYTES", 0)
        await harness.start(*results)
    with monkeypatch.context() as patch, pytest.raises(VitascopeError, match="TMPDIR"):
        patch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
        await harness.start(*results)
    assert await harness.runs() == []

    await harness.play(name="before")
    tables = ("runs", "blobs", "tasks", "trials", "conversations")
    before = [execute(store, f"SELECT count(*) FROM {table}") for table in tables]
    trials = list(trials)
    for trial in trials[:-1]:
        trial.ClearField("grades")  # So that the disk is full only at the last batch.
    execute(store, FULL_DISK[store.partition(":")[0]][0])
    with pytest.raises(VitascopeError, match="disk is full"):
        await harness.start(run, tasks, trials)
    assert [execute(store, f"SELECT count(*) FROM {table}") for table in tables] == before


async def test_an_upload_that_breaks_off_stores_nothing(harness, results):
    run, tasks, trials = results
    call = OrchestratorServiceStub(harness.channel).StartRun()
    parts = [{"run": run}, *({"task": t} for t in tasks), *({"trial": t} for t in trials)]
    for part in parts[:-1]:  # These would make a run.
        await call.write(StartRunRequest(**part))
    call.cancel()
    assert not (await harness.start(*results)).resumed
    assert len(await harness.finish()) == len(trials)


def long_chat(number, prompt):
    messages = [("system", prompt), ("user", "Hi"), ("assistant", "Hello")]
    return {"id": number, "messages": [logs.says(*message) for message in messages]}


def long_trace(number, prompt):
    inputs = [logs.parts("system", prompt), logs.parts("user", "Hi")]
    said = logs.request(inputs, logs.parts("assistant", "Hello"))
    return logs.otlp(logs.span(1, 0, 1, said, trace=number + 1))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("record", [long_chat, long_trace])
def test_memory_does_not_grow_with_the_conversations(tmp_path, record):
    cli = Cli(tmp_path, (sys.executable, "-c", REPORTING_PEAK))
    text = "Be brief. " * 16_000  # The rule signals would take far longer over a reply.

    def peak_mb(*arguments):
        cli(*arguments)
        return int((tmp_path / "peak").read_text().split("VmHWM:")[1].split()[0]) / 1000

    def peaks(count):
        logs.write(tmp_path, "log", *(record(number, text) for number in range(count)))
        found = peak_mb("import", "log", "--name", count), peak_mb("export", count, "-o", "out")
        with (tmp_path / "out").open() as lines:
            assert sum(json.loads(line)["steps"][1]["text"] == "Hello" for line in lines) == count
        return found

    # The second file is 48 MB larger.
    for few, many in zip(peaks(120), peaks(420), strict=True):
        assert many - few < 24
