"""A trial's stage and a run's kind, and what is kept when a stage is cut off."""

from contextlib import nullcontext

import anyio
import pytest

from orchestrator.clients import Clients
from orchestrator.task_tools.validation.scripted_agent import ScriptedAgent
from orchestrator.trials.simulate import simulate
from tests.support import authored, samples
from tests.support.harness import a_run, load, until
from tests.support.stub_model import Http
from vitascope._core import trial_status
from vitascope.v1 import orchestrator_pb2 as pb
from vitascope.v1 import trajectory_pb2 as steps

pytestmark = pytest.mark.anyio


async def test_a_trial_goes_from_planned_to_graded(harness, held, stub):
    await harness.start(a_run(), [load(samples.task())])
    await until(lambda: held.waiting)
    await harness.cancel("test")
    (cut,) = await harness.finish()
    assert (cut.stage, cut.attempts) == (pb.TRIAL_STAGE_PLANNED, 1)

    held.set()
    judge, stub.models["judge"] = stub.models["judge"], lambda _: Http(400)
    unjudged = await harness.trial()
    assert (unjudged.stage, unjudged.blame) == (pb.TRIAL_STAGE_SIMULATED, steps.BLAME_JUDGE)

    stub.models["judge"] = judge
    graded = await harness.trial()
    assert (graded.stage, graded.attempts) == (pb.TRIAL_STAGE_GRADED, 2)


async def test_the_orchestrator_decides_the_kind_and_the_stages_of_an_import(harness):
    task, run = load(samples.task()), a_run(agent={}, judge={}, num_trials=4)
    run.kind = pb.RUN_KIND_SIMULATED
    whole = {"termination": steps.TERMINATION_USER_STOP}
    imported = [
        {"verdict": steps.VERDICT_PASSED, "trajectory": whole},
        {"verdict": steps.VERDICT_UNGRADED, "trajectory": whole},
        {
            "verdict": steps.VERDICT_INVALID,
            "trajectory": {"termination": "TERMINATION_INTERRUPTED"},
        },
        {"verdict": steps.VERDICT_INVALID},
    ]
    trials = [
        pb.Trial(task=task.key, number=number, stage=pb.TRIAL_STAGE_PLANNED, **fields)
        for number, fields in enumerate(imported)
    ]
    await harness.start(run, [task], trials)
    assert [trial.stage for trial in await harness.finish()] == [
        pb.TRIAL_STAGE_GRADED,
        pb.TRIAL_STAGE_SIMULATED,
        pb.TRIAL_STAGE_MISSING,
        pb.TRIAL_STAGE_MISSING,
    ]
    assert (await harness.run("test")).kind == pb.RUN_KIND_IMPORTED


async def test_a_run_of_another_runs_queries_is_replayed(harness):
    await harness.play()
    await harness.play(name="again", replay_of="test")
    kinds = [(await harness.run(name)).kind for name in ("test", "again")]
    assert kinds == [pb.RUN_KIND_SIMULATED, pb.RUN_KIND_REPLAYED]


async def test_a_cancelled_simulation_returns_what_took_place(harness):
    task, scope = load(authored.task()), anyio.CancelScope()

    class Stopping(ScriptedAgent):
        async def act(self, news):
            if len(self.remaining) < len(task.solution):
                scope.cancel()
                await anyio.sleep_forever()
            return await super().act(news)

    clients, agent = Clients.over(*[harness.channel] * 3), Stopping(task.solution)
    settings = a_run(user=authored.SCRIPTED).settings
    with scope:
        simulation = await simulate(clients, settings, task, lambda *_: nullcontext(agent))
        simulation.whole()
    assert scope.cancelled_caught
    trajectory = simulation.trajectory
    assert (len(trajectory.steps), trajectory.error) == (3, trial_status.STOPPED)
    assert trajectory.termination == steps.TERMINATION_INTERRUPTED
