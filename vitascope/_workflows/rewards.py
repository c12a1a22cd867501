"""A stored run's trials as groups of rewarded rollouts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from judge_service.signals.llm.definition import built_in_files
from vitascope._core import enums
from vitascope._core.errors import PreconditionError
from vitascope._core.splits import group_of, split_of
from vitascope._grpc.orchestrator import Orchestrator
from vitascope._io.certificates import is_certified, require_certified
from vitascope._rewards.formula import Formula, Reward
from vitascope._rewards.groups import advantages
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.diagnosis_pb2 import SIGNAL_KIND_RULE, Certificate
from vitascope.v1.orchestrator_pb2 import Run, Trial
from vitascope.v1.reference_pb2 import Split

_OUTCOMES = {pb.VERDICT_PASSED: 1.0, pb.VERDICT_FAILED: 0.0}


@dataclass
class Group:
    name: str
    trials: list[Trial] = field(default_factory=list)
    rewards: list[Reward] = field(default_factory=list)

    @property
    def split(self) -> str:
        return enums.label(Split, split_of(self.name))

    @property
    def values(self) -> list[float]:
        return [reward.value for reward in self.rewards if reward.value is not None]

    def rollouts(self) -> list[tuple[Trial, Reward, float | None]]:
        """Each with its advantage."""
        gains = advantages([reward.value for reward in self.rewards])
        return list(zip(self.trials, self.rewards, gains, strict=True))


def formula_for(
    run: Run,
    weights: Mapping[str, float],
    certificates: Sequence[Certificate],
    *,
    allow_uncalibrated: bool,
) -> Formula:
    """A model's guardrail that nobody asked for counts only if it may reward."""
    diagnose = f"`vitascope diagnose {run.name}"
    if not any(signal.kind == SIGNAL_KIND_RULE for signal in run.signals):
        raise PreconditionError(f"the rules have not been run; {diagnose}` runs them")
    if not_run := (weights.keys() & built_in_files()) - {signal.id for signal in run.signals}:
        name = min(not_run)
        raise PreconditionError(f"{name} has not been run; {diagnose} --signals {name}` runs it")
    usable = [
        signal
        for signal in run.signals
        if signal.kind == SIGNAL_KIND_RULE
        or signal.id in weights
        or allow_uncalibrated
        or is_certified(signal, certificates)
    ]
    formula = Formula(weights, usable)
    if not allow_uncalibrated:
        require_certified(formula.signals, certificates, to="reward", insist="--allow-uncalibrated")
    return formula


async def groups_of(
    orchestrator: Orchestrator, run: str, formula: Formula, *, with_conversations: bool
) -> list[Group]:
    groups: dict[tuple[object, ...], Group] = {}
    async for trial in orchestrator.trials(run, full=True):
        name = group_of(trial)
        # A task and its translation share a split, but they are different prompts.
        key = (name, trial.task.suite, trial.task.language) if name.startswith("task:") else (name,)
        group = groups.setdefault(key, Group(name))
        group.rewards.append(_reward(formula, trial))
        kept = Trial(task=trial.task, number=trial.number, imported=trial.imported)
        if with_conversations:
            kept.trajectory.CopyFrom(trial.trajectory)
        group.trials.append(kept)
    return list(groups.values())


def _reward(formula: Formula, trial: Trial) -> Reward:
    if trial.verdict == pb.VERDICT_INVALID:
        return Reward(why_none=f"the trial is invalid: {trial.detail}")
    if trial.verdict == pb.VERDICT_UNSPECIFIED:
        return Reward(why_none="the trial has not ended")
    outcome = _OUTCOMES.get(trial.verdict)
    return formula.reward(trial.trajectory, trial.diagnosis.results, outcome, trial.unmet_safety)
