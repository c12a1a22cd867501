"""Models that fail: in one way, in all ways at once, and for good."""

import asyncio
import json
import random
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from itertools import product
from typing import Any

from faults.campaign import PATHS, Campaign
from faults.models import SPARE_PROBE, Models, counted, serving
from faults.table import MAX_ERRORS, MAX_RETRIES, Cell, cells
from faults.workplace import RUN, TASK, Stored, Workplace, until_requests
from vitascope._core import enums
from vitascope._core.usage import ROLES
from vitascope._grpc.orchestrator import Orchestrator
from vitascope._grpc.rpc import open_channel
from vitascope._tasks import tasks_in
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import Run, Trial

_MIXED_RATE = 0.03
_TIMEOUT_SECONDS = 4
_REQUESTS_OF_A_TRIAL = 20
_STREAK = 5  # As the page has it, and not read from the code that is being checked.


@dataclass(frozen=True)
class _Subject:
    """A run with a model server of its own, whose counters are then the run's alone."""

    name: str
    path: str
    models: Models
    limits: dict[str, Any]

    def entries(self) -> list[dict[str, Any]]:
        return [
            self.models.entry(role, self.path) | self.limits | {"name": f"{self.name} {role}"}
            for role in ROLES
        ]

    async def play(self, orchestrator: Orchestrator, **settings: int) -> Stored:
        run = Run(name=self.name)
        run.settings.agent.kind, run.settings.user.kind = "llm_agent", "user_simulator"
        run.settings.judge.evaluation_type = pb.EVALUATION_TYPE_TRAJECTORY
        for role in ROLES:
            getattr(run.settings, role).model.name = f"{self.name} {role}"
        for name, value in ({"max_steps": 300} | settings).items():
            setattr(run.settings, name, value)
        await orchestrator.start(run, tasks_in([TASK], "tasks.json"))
        async for _ in orchestrator.watch(self.name):
            pass
        return await Stored.read(orchestrator, self.name)


@asynccontextmanager
async def _one_process(
    place: Workplace, subjects: Sequence[_Subject]
) -> AsyncIterator[Orchestrator]:
    """They share a server, since importing litellm takes longer than any of them."""
    place.use(entry for subject in subjects for entry in subject.entries())
    async with place.started("serve all --listen 127.0.0.1:0 --json") as server:
        assert server.stdout
        address = json.loads(await server.stdout.readline())["address"]
        async with open_channel(address) as channel:
            yield Orchestrator(channel, address)
        server.terminate()
        await place.ended(server, 0)


async def each_fault(campaign: Campaign) -> str:
    """Each cell's fault comes as often as it may and still pass, and then without end."""
    cases: list[tuple[_Subject, Cell, bool]] = []
    draw = random.Random(campaign.seed)
    async with AsyncExitStack() as stack:
        for cell, path, lasts in product(cells(), PATHS, (False, True)):
            if not (path == "direct" and lasts) and draw.random() > campaign.size.share_of_variants:
                continue
            faults = [f"--fault={cell.role}:{cell.fault}:1", SPARE_PROBE, "--retry-after-s=0"]
            faults += [] if lasts else [f"--most-faults={max(cell.tries - 1, 1)}"]
            name = f"{'lasting' if lasts else 'passing'} {cell.role}:{cell.fault}, {path}"
            limits = {"max_retries": MAX_RETRIES}
            limits |= {"timeout": _TIMEOUT_SECONDS} if cell.fault == "hang" else {}
            models = await stack.enter_async_context(serving(*faults))
            cases.append((_Subject(name, path, models, limits), cell, lasts))
        async with _one_process(
            Workplace(campaign, "table"), [case[0] for case in cases]
        ) as server:
            # Hangs come last and alone, so that a busy server makes no sound request time out.
            for hangs in (False, True):
                batch = [case for case in cases if (case[1].fault == "hang") == hangs]
                await asyncio.gather(*(_check_cell(campaign, server, *case) for case in batch))
    return f"{len(cases)} runs, {len(cases) * campaign.size.trials_per_cell} trials"


async def _check_cell(
    campaign: Campaign, server: Orchestrator, subject: _Subject, cell: Cell, lasts: bool
) -> None:
    trials, models, name = campaign.size.trials_per_cell, subject.models, subject.name
    settings = {"num_trials": trials, "max_errors": MAX_ERRORS}
    # One by one, a passing fault falls on a single trial.
    stored = await subject.play(server, max_concurrency=trials if lasts else 1, **settings)
    hit = trials if lasts else int(cell.tries == 1)
    wanted = Counter([cell.ending] * hit + ["passed"] * (trials - hit))
    campaign.expect_equal(name, "the endings", Counter(map(_ending, stored.trials)), wanted)
    faults = cell.tries * trials if lasts else max(cell.tries - 1, 1)
    campaign.expect_equal(name, "the faults served", models.faults.total(), faults)
    if cell.role == "judge" and hit:
        models.behave()
        stored = await subject.play(server, max_concurrency=trials, **settings)
        campaign.expect_equal(name, "the passes after resuming", len(stored.passed), trials)
        campaign.expect_equal(name, "the conversations served", models.conversations, trials)
    campaign.expect_equal(name, "the usage", counted(stored.report.usage), models.served())


def _ending(trial: Trial) -> str:
    verdict, blame = enums.label(pb.Verdict, trial.verdict), enums.label(pb.Blame, trial.blame)
    return f"{verdict}, {blame}" if trial.verdict == pb.VERDICT_INVALID else verdict


async def all_at_once(campaign: Campaign) -> str:
    """With the default retries. A fault can pass if the table gives it more than one try."""
    trials, passed = campaign.size.mixed_trials, 0
    kinds = dict.fromkeys(cell.fault for cell in cells() if cell.tries > 1)
    faults = [f"--fault={kind}:{_MIXED_RATE}" for kind in kinds]
    faults += [f"--seed={campaign.seed}", f"--hang-s={campaign.size.hang_seconds}"]
    served: Counter[str] = Counter()
    for path in campaign.size.mixed_paths:
        async with serving(*faults) as models:
            place = Workplace(campaign, f"mixed, {path}")
            place.use(
                models.entry(role, path) | {"timeout": 2 * _TIMEOUT_SECONDS} for role in ROLES
            )
            await place.run(f"{RUN} --name r --num-trials {trials} --max-concurrency 50")
            stored = await place.stored()
        place.expect_equal("the passes", len(stored.passed), trials)
        place.expect_equal("the conversations served", models.conversations, trials)
        place.expect_equal("the usage", counted(stored.report.usage), models.served())
        passed += len(stored.passed)
        served += models.faults
    of_judge = sum(count for kind, count in served.items() if kind.startswith("judge"))
    campaign.expect("mixed", 0 < of_judge < served.total(), "the judge and others should fail")
    return f"{passed} trials passed through {served.total()} faults, {of_judge} of them the judge's"


async def outages(campaign: Campaign) -> str:
    cases = list(product(ROLES, ("401", "429", "refused")))
    cases = random.Random(campaign.seed).sample(cases, campaign.size.outages)
    lost = await asyncio.gather(*(_outage(campaign, *case) for case in cases))
    return f"{len(cases)} models died; the runs stopped after at most {max(lost)} invalid trials"


async def _outage(campaign: Campaign, role: str, fault: str) -> int:
    at_once, trials = 2, 16
    command = f"{RUN} --name r --num-trials {trials} --max-concurrency {at_once}"
    async with serving() as sound, serving() as mortal:
        place = Workplace(campaign, f"outage of {role}:{fault}")
        place.use((mortal if r == role else sound).entry(r) | {"max_retries": 1} for r in ROLES)
        async with place.started(command) as process:
            await until_requests(sound, _REQUESTS_OF_A_TRIAL, process)
            if fault == "refused":
                mortal.go_away()
            else:
                mortal.behave(f"--fault={fault}:1", "--retry-after-s=0")
            ended = await place.ended(process, 3, "repeat the command with --name r")
        place.expect(f"the {role} model" in ended.err, "it should name the model", ended.err)
        stored = await place.stored()
        lost = sum(trial.attempts for trial in stored.trials) - len(stored.passed)
        place.expect(_STREAK <= lost <= _STREAK + 2 * at_once, "it should stop", lost)
        place.use(map(sound.entry, ROLES))
        await place.complete(command)
    if role == "judge":
        place.expect_equal("the conversations served", sound.conversations, trials)
    return lost
