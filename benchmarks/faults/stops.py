"""Processes that are killed or interrupted, and then started again."""

import asyncio
import random
import re
import signal
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from faults.campaign import Campaign
from faults.models import SPARE_PROBE, Models, counted, serving
from faults.workplace import RUN, Process, Stored, Workplace, until, until_requests
from vitascope._core.trial_status import has_conversation
from vitascope._core.usage import ROLES, add_role_usage, add_usage
from vitascope.v1.trajectory_pb2 import STEP_KIND_USER, RoleUsage

_AT_ONCE = 2
_UNNAMED = f"{RUN} --num-trials 24 --max-concurrency {_AT_ONCE}"
_KILLED = f"{_UNNAMED} --name r"
# Of the five kills of a run. Three in play leave its 480 requests unfinished.
_MOMENTS = "start-up", "store creation", "play", "start-up or play", "play"
_MOST_REQUESTS_TO_A_KILL = 150
_CREATION_SECONDS = 0.03


async def kills(campaign: Campaign) -> str:
    async with serving() as models:
        place, started = Workplace(campaign, "start-up", models), time.monotonic()
        async with place.started(_KILLED) as process:
            await until_requests(models, 1, process)
            start_up = time.monotonic() - started
    runs = [await _kill_a_run(campaign, n, start_up) for n in range(campaign.size.killed_runs)]
    made, kept = map(sum, zip(*runs, strict=True))
    campaign.expect("kills", kept, "some kill should have had finished trials to lose")
    return f"{made} kills in {len(runs)} runs; {kept} trials had ended before a run's last kill"


async def _kill_a_run(campaign: Campaign, number: int, start_up: float) -> tuple[int, int]:
    draw, made = random.Random(f"{campaign.seed} {number}"), 0
    async with serving() as models:
        place = Workplace(campaign, f"killed run {number}", models)
        now = await place.stored()
        for moment in _MOMENTS:
            before, held = now, models.conversations
            async with place.started(_KILLED) as process:
                if moment == "store creation":
                    await until(place.store.exists, process)
                elif moment == "play":
                    await until_requests(models, draw.randint(1, _MOST_REQUESTS_TO_A_KILL), process)
                await asyncio.sleep(draw.uniform(0, _CREATION_SECONDS))
                if moment.startswith("start-up"):
                    await _until_any_request(models, draw.uniform(0, start_up), process)
                if process.returncode is None:
                    process.kill()
                made += (await place.ended(process, -signal.SIGKILL)).status == -signal.SIGKILL
            now = await place.stored()
            place.expect_kept(before, now)
            _check_losses(place, models.conversations - held + _conversations(before), now)
            _check_totals(place, now)
        await _finish(place, models, _KILLED, "r")
    return made, len(now.passed)


async def _until_any_request(models: Models, seconds: float, process: Process) -> None:
    requests, deadline = models.requests, time.monotonic() + seconds
    await until(lambda: models.requests > requests or time.monotonic() > deadline, process)


async def _finish(place: Workplace, models: Models, command: str, run: str) -> None:
    """The last process should play just what the store lacks, and count all that it is served."""
    before, served, held = await place.stored(run), models.served(), models.conversations
    after = await place.complete(command, run)
    lacking = len(after.trials) - _conversations(before)
    place.expect_equal("the conversations served", models.conversations - held, lacking)
    grown = _less(counted(after.report.usage), counted(before.report.usage))
    place.expect_equal("the added usage", grown, _less(models.served(), served))
    _check_totals(place, after)


def _check_losses(place: Workplace, finished: int, stored: Stored) -> None:
    unstored = finished - _conversations(stored)
    place.expect(0 <= unstored <= _AT_ONCE, "only trials in flight should be lost", unstored)


def _check_totals(place: Workplace, stored: Stored) -> None:
    total = RoleUsage()
    add_role_usage(total, stored.report.run.probe_usage)
    for trial in stored.trials:
        recorded = RoleUsage()
        for step in trial.trajectory.steps:
            add_usage(recorded.user if step.kind == STEP_KIND_USER else recorded.agent, step.usage)
        for grade in trial.grades:
            add_usage(recorded.judge, grade.usage)
        beyond = _less(counted(trial.usage), counted(recorded))
        place.expect(min(beyond) >= 0, "a trial's usage should cover its record", beyond)
        add_role_usage(total, trial.usage)
    place.expect_equal("the run's usage", counted(stored.report.usage), counted(total))


def _conversations(stored: Stored) -> int:
    return sum(map(has_conversation, stored.trials))


def _less(these: list[int], those: list[int]) -> list[int]:
    return [this - that for this, that in zip(these, those, strict=True)]


_Moment = Callable[[Models, Process], Awaitable[None]]


async def interrupts(campaign: Campaign) -> str:
    """No run is named, so the message has to tell the name."""

    def after(requests: int) -> _Moment:
        return lambda models, process: until_requests(models, requests, process)

    async def hanging(models: Models, process: Process) -> None:
        await until(models.faults.total, process)

    async def importing(_: Models, process: Process) -> None:
        """Of all that a run loads, only litellm brings this library."""
        loaded = Path(f"/proc/{process.pid}/maps")
        await until(lambda: "tiktoken" in loaded.read_text(), process, pause=0.1)

    draw = random.Random(campaign.seed)
    cases: list[tuple[str, _Moment, list[str]]] = [
        ("litellm's import", importing, []),
        ("the probe", hanging, ["--fault=hang:1"]),
        ("a hang", hanging, [f"--fault={draw.choice(ROLES)}:hang:1", SPARE_PROBE]),
    ]
    cases += [
        ("play", after(draw.randint(4, 400)), []) for _ in range(campaign.size.interrupts_in_play)
    ]
    took = [await _interrupt(campaign, *case) for case in cases]
    return f"{len(took)} runs, each stopped within {max(took):.1f} s"


async def _interrupt(campaign: Campaign, during: str, moment: _Moment, faults: list[str]) -> float:
    async with serving(*faults) as models:
        place = Workplace(campaign, f"Ctrl-C during {during}")
        place.use(models.entry(r, "litellm" if "litellm" in during else "direct") for r in ROLES)
        async with place.started(_UNNAMED) as process:
            await moment(models, process)
            process.send_signal(signal.SIGINT)
            sent = time.monotonic()
            ended = await place.ended(process, 3, "repeat the command with --name")
            took = time.monotonic() - sent
        place.expect(took < campaign.size.stop_seconds, "it should stop within seconds", took)
        name = re.search(r"--name ([\w-]+)", ended.err)
        if name and during in ("a hang", "play"):
            stored = await place.stored(name[1])
            place.expect(stored.trials, "the name should be that of a stored run", name[1])
            _check_losses(place, models.conversations, stored)
            models.behave()
            await _finish(place, models, f"{_UNNAMED} {name[0]}", name[1])
    return took
