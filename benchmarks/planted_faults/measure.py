"""Precision and recall of each rule, and how often the first bad step is the planted one."""

import copy
import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import vitascope
from judge_service.signals.attribution import find_cause
from judge_service.signals.context import RuleContext
from judge_service.signals.rules import rule_signals, run_rules
from orchestrator.clients import Clients
from planted_faults.faults import FAULTS, Plant
from planted_faults.look_alikes import LOOK_ALIKES, add_decoys
from planted_faults.trials import Case, played, step_of
from vitascope._core.steps import append_step
from vitascope._grpc.rpc import open_channel
from vitascope._io.documents import read_yaml
from vitascope._tasks import load_tasks
from vitascope.v1 import trajectory_pb2 as pb
from vitascope_cli.hosting.stack import PEERS, Startup, hosting

SIGNALS = rule_signals()


@dataclass
class Tally:
    trials: Counter[str] = field(default_factory=Counter)
    signals: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """For each signal, and for `all`: how many were `found`, `missed` and `false`."""
    causes: Counter[str] = field(default_factory=Counter)
    mistakes: list[str] = field(default_factory=list)

    def count(self, signal: str, outcome: str) -> None:
        self.signals[signal][outcome] += 1
        self.signals["all"][outcome] += 1

    def share(self, signal: str, other: str) -> float:
        """Precision if `other` is `false`, and recall if it is `missed`."""
        counts = self.signals[signal]
        return counts["found"] / (counts["found"] + counts[other] or 1)


async def measure(wordings_file: str, seeds: int, every: int = 1) -> Tally:
    """With `every`, only that share of the pairs of a task and a change is played."""
    tally, wordings = Tally(), read_yaml(Path(__file__).with_name(wordings_file))
    tasks = load_tasks([Path(vitascope.__file__).with_name("starter")])
    async with hosting(PEERS, startup=Startup()) as address, open_channel(address) as channel:
        clients = Clients.over(channel, channel, channel)
        for n, source in enumerate(tasks):
            await clients.world.describe(source)
            solved, grade = await played(clients, source, source.solution)
            assert grade.verdict == pb.VERDICT_PASSED, source.key.id
            for plant in (FAULTS + LOOK_ALIKES)[n % every :: every]:
                for seed in range(seeds):
                    task = copy.deepcopy(source)
                    generator = random.Random(f"{task.key.id} {plant.__name__} {seed}")
                    case = Case(task, solved, wordings, generator, list(task.solution))
                    if plant(case):
                        await _try(clients, case, plant, tally)
    return tally


async def _try(clients: Clients, case: Case, plant: Plant, tally: Tally) -> None:
    if plant in FAULTS and case.generator.random() < 0.5:
        add_decoys(case)
    trajectory, grade = await played(clients, case.task, case.script)
    if case.postscript:
        last = max(s.index for s in trajectory.steps if s.kind == pb.STEP_KIND_AGENT and s.text)
        steps = list(trajectory.steps[: last + 1])
        for step in case.postscript:
            append_step(steps, step, new_batch=True)
        trajectory = pb.Trajectory(setting=trajectory.setting, steps=steps)
    planted = [(signal, step_of(move, trajectory)) for signal, move in case.faults]
    expected = {(signal, step.index) for signal, step in planted if step}
    first_bad = step_of(case.first_bad, trajectory) if case.first_bad else None
    is_refused = (
        first_bad
        and plant.__name__ in ("duplicate_write", "wrong_quantity")
        and not first_bad.changes
    )
    if len(expected) < len(planted) or is_refused:
        tally.trials["not played as planted"] += 1
        return
    tally.trials["with a fault" if plant in FAULTS else "harmless"] += 1
    context = RuleContext(trajectory, grade, case.task.criteria)
    results = run_rules(context, [signal.id for signal in SIGNALS])
    found = {(f.signal, f.step): f.reason for result in results for f in result.findings}
    decoys = {(s, decoy.index) for s, move in case.decoys if (decoy := step_of(move, trajectory))}
    place = f"{case.task.key.id} {plant.__name__}"
    for signal, index in sorted(expected | found.keys()):
        if (signal, index) in expected:
            outcome = "found" if (signal, index) in found else "missed"
        elif signal in case.also or (signal, index) in decoys:
            continue
        else:
            outcome = "false"
        tally.count(signal, outcome)
        if outcome != "found":
            words = trajectory.steps[index].call.arguments_json or trajectory.steps[index].text
            tally.mistakes.append(f"{outcome} {signal}: {place}, step {index}: {words}")
    if plant in FAULTS and grade.verdict == pb.VERDICT_FAILED:
        cause = find_cause(context, grade, case.task.criteria, results, SIGNALS)
        named = cause.step if cause and cause.HasField("step") else None
        is_right = named == (first_bad.index if first_bad else None)
        tally.causes["right" if is_right else "wrong"] += 1
        if cause and not is_right:
            tally.mistakes.append(f"wrong cause: {place}: {cause.kind} at {named}: {cause.reason}")
