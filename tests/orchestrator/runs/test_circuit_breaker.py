import pytest

from orchestrator.runs.circuit_breaker import SUSPECT_STREAK
from tests.support import logs, samples
from tests.support.stub_model import Http, in_order
from vitascope._formats.reading import read_logs
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import DiagnoseRunRequest

pytestmark = pytest.mark.anyio
ONE_BY_ONE = {"num_trials": SUSPECT_STREAK + 2, "max_concurrency": 1}


def dying(stub, role):
    """From its first real request on, the model refuses probes too."""

    def model(_):
        stub.probe_replies[role] = Http(401)
        return Http(401)

    return model


@pytest.mark.parametrize("role", ["agent", "user", "judge"])
async def test_a_model_that_has_gone_for_good_stops_the_run(harness, stub, role):
    stub.models[role] = dying(stub, role)
    trials = await harness.play(**ONE_BY_ONE)
    assert [trial.attempts for trial in trials] == [1] * SUSPECT_STREAK + [0, 0]
    assert f"the {role} model {role!r} failed: HTTP 401" in harness.progress[-1].failure


async def test_a_streak_that_passes_stops_nothing_and_its_probe_is_counted(harness, stub):
    stub.models["user"] = in_order(*[Http(401)] * SUSPECT_STREAK, samples.USER)
    trials = await harness.play(**ONE_BY_ONE)
    assert [trial.verdict for trial in trials[SUSPECT_STREAK:]] == [pb.VERDICT_PASSED] * 2
    assert (await harness.run("test")).probe_usage.user.requests == len(stub.probes["user"]) == 2


async def test_requests_that_a_live_model_always_refuses_stop_nothing(harness, stub):
    stub.models["user"] = in_order(Http(400, "content filter"))
    trials = await harness.play(num_trials=3 * SUSPECT_STREAK + 1, max_concurrency=1)
    assert all(trial.attempts for trial in trials)
    # Before the run, at the first refusal, and after five and ten invalid trials.
    assert (harness.progress[-1].failure, len(stub.probes["user"])) == ("", 4)


@pytest.mark.parametrize("is_dead", [True, False])
async def test_a_diagnosis_stops_only_if_its_model_has_gone(harness, stub, tmp_path, is_dead):
    chats = [logs.chat(f"c{n}", f"Where is order {n}?") for n in range(SUSPECT_STREAK + 2)]
    imported = read_logs([logs.write(tmp_path, "chats", *chats)]).submission
    imported.run.name = "test"
    await harness.start(imported.run, imported.tasks, imported.imported)
    await harness.finish()
    stub.models["judge"] = dying(stub, "judge") if is_dead else in_order(Http(400))
    choice = {"ids": ["claim_support"], "model": {"name": "judge"}}
    await harness.diagnose(DiagnoseRunRequest(run="test", choice=choice, max_concurrency=1))
    await harness.finish()
    assert len(stub.requests["judge"]) == (SUSPECT_STREAK if is_dead else len(chats))
    assert ("'judge' failed: HTTP 401" in harness.progress[-1].failure) == is_dead
    assert len(stub.probes["judge"]) == (2 if is_dead else 3)
