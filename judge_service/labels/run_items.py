"""Turning a run's conversations into items to be labelled."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judge_service.labels.gold import RUBRIC, completed
from judge_service.signals.catalogue import is_built_in
from judge_service.signals.llm.definition import parse_definition
from judge_service.signals.llm.units import steps_to_judge
from vitascope._core.errors import InputError
from vitascope._core.splits import group_of
from vitascope._grpc.orchestrator import Orchestrator
from vitascope.v1.diagnosis_pb2 import SIGNAL_KIND_MODEL, SIGNAL_KIND_RULE, Signal
from vitascope.v1.orchestrator_pb2 import Task, Trial
from vitascope.v1.reference_pb2 import Reference
from vitascope.v1.trajectory_pb2 import TERMINATION_INTERRUPTED


class Item(NamedTuple):
    gold: Reference
    trial: Trial


async def items_of(
    orchestrator: Orchestrator, run: str, subjects: Sequence[Signal | str]
) -> list[Item]:
    """List the items for each signal, or `RUBRIC`. One that recurs is weighted by its count."""
    name = (await orchestrator.run(run)).name
    tasks = {}
    if any(isinstance(subject, str) for subject in subjects):
        tasks = {task.key.SerializeToString(): task async for task in orchestrator.tasks(run)}
    items: dict[str, Item] = {}
    async for trial in orchestrator.trials(run, full=True):
        if not trial.trajectory.steps or trial.termination == TERMINATION_INTERRUPTED:
            continue
        task = tasks.get(trial.task.SerializeToString(), Task())
        for gold in (r for subject in subjects for r in _questions(subject, trial, task)):
            gold.group = group_of(trial)
            gold.source = f"{name}, {trial.task.id}, trial {trial.number}"
            first = items.setdefault(completed(gold).id, Item(gold, trial)).gold
            if first is not gold:
                first.weight = (first.weight or 1) + 1
    if not items:
        wanted = " or ".join(
            "a criterion that a model judges" if isinstance(s, str) else f"anything for {s.id}"
            for s in subjects
        )
        raise InputError(f"no conversation of the run {name} has {wanted}")
    return [*items.values()]


def _questions(subject: Signal | str, trial: Trial, task: Task) -> Iterator[Reference]:
    if isinstance(subject, str):
        assert subject == RUBRIC
        asked = [
            Reference(criterion=criterion, goal=task.user.goal)
            for criterion in task.criteria.rubric
            if not criterion.checks_json
        ]
    else:
        own = "" if is_built_in(subject) else subject.definition_json
        asked = [Reference(signal=subject.id, definition_json=own)] * _applies(subject, trial)
    for gold in asked:
        gold.trajectory.CopyFrom(trial.trajectory)
        if isinstance(subject, str) or subject.kind != SIGNAL_KIND_RULE:
            # No model is shown the world's state, and it can be most of a file.
            gold.trajectory.setting.ClearField("state_json")
            gold.trajectory.ClearField("final_state_json")
        yield gold


def _applies(signal: Signal, trial: Trial) -> bool:
    if signal.kind != SIGNAL_KIND_MODEL:
        return True
    definition = parse_definition(signal.definition_json)
    return bool(steps_to_judge(trial.trajectory, definition.unit, definition.after))
