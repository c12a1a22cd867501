"""A run's rewards, as JSON and for a person."""

from collections import Counter
from collections.abc import Sequence
from statistics import mean

from vitascope._core.text import Json, shorten
from vitascope._formats.results.report_json import task_json
from vitascope._rewards.formula import GUARDRAIL, Formula, Reward
from vitascope._rewards.weights import OUTCOME
from vitascope._workflows.rewards import Group
from vitascope.v1.diagnosis_pb2 import LOCATION_GUARDRAIL
from vitascope.v1.orchestrator_pb2 import Run, Trial
from vitascope_cli.render.terminal import print_table, say
from vitascope_cli.render.wording import plural

_MOST_ROWS = 40
_MOST_REASONS = 5


def rollout_json(trial: Trial, reward: Reward, advantage: float | None) -> Json:
    return task_json(trial.task) | {
        "trial": trial.number,
        "reward": reward.value,
        "parts": reward.parts,
        "guardrail_failures": reward.guardrail_failures,
        "advantage": advantage,
    }


def rewards_json(run: Run, formula: Formula, groups: Sequence[Group]) -> Json:
    rewards = [reward for group in groups for reward in group.rewards]
    values = [value for group in groups for value in group.values]
    kinds = Counter(map(_kind, groups))
    guardrails = [signal.id for signal in run.signals if signal.location == LOCATION_GUARDRAIL]
    return {
        "run": run.name,
        "weights": formula.weights,
        "guardrails": formula.guardrails,
        "uncalibrated_guardrails": [name for name in guardrails if name not in formula.guardrails],
        "rewarded": len(values),
        "no_reward": len(rewards) - len(values),
        "guardrail_failures": sum(bool(reward.guardrail_failures) for reward in rewards),
        "mean_reward": mean(values) if values else None,
        "groups": {kind: kinds[kind] for kind in ("varied", "equal", "single", "no_reward")},
        "splits": dict(Counter(group.split for group in groups)),
        "trials": [
            rollout_json(trial, reward, advantage)
            | {"group": group.name, "split": group.split, "why_none": reward.why_none or None}
            for group in groups
            for trial, reward, advantage in group.rollouts()
        ],
    }


def _kind(group: Group) -> str:
    if len(values := group.values) < 2:
        return "single" if values else "no_reward"
    return "varied" if len(set(values)) > 1 else "equal"


def print_rewards(report: Json) -> None:
    weights, groups = report["weights"], report["groups"]
    say(f"Run {report['run']}", "bold")
    say(f"Weights: {', '.join(f'{name}={weight:g}' for name, weight in weights.items())}")
    say(f"Guardrails: {', '.join(report['guardrails'])}, and the tasks' safety criteria\n")
    _print_trials(report["trials"], [*weights, GUARDRAIL])
    say(
        f"\n{report['rewarded']:,} of {plural(len(report['trials']), 'trial')} rewarded, mean "
        f"{_number(report['mean_reward'])}; {report['guardrail_failures']:,} failed a guardrail."
    )
    say(
        f"{plural(sum(groups.values()), 'group')}: {groups['varied']:,} with rewards that differ, "
        f"{groups['equal']:,} with equal rewards, {groups['single']:,} with one reward, "
        f"{groups['no_reward']:,} with none."
    )
    reasons = Counter(trial["why_none"] for trial in report["trials"] if trial["why_none"])
    for reason, count in reasons.most_common(_MOST_REASONS):
        say(f"No reward for {plural(count, 'trial')}: {shorten(reason, 160)}")
    if report["rewarded"] and not groups["varied"]:
        say("Every advantage is 0: GRPO needs trials of one task or query whose rewards differ.")
    if OUTCOME not in weights:
        say("The outcome has no weight, so these rewards do not show whether the work was done.")


def _print_trials(trials: Sequence[Json], parts: Sequence[str]) -> None:
    rows = [
        [
            trial["task_id"],
            trial["split"],
            ", ".join(trial["guardrail_failures"]),
            trial["trial"],
            *(_number(trial["parts"].get(name)) for name in parts),
            _number(trial["reward"]),
            _number(trial["advantage"]),
        ]
        for trial in trials[:_MOST_ROWS]
    ]
    headers = ["Task", "Split", "Broke", "Trial", *parts, "Reward", "Advantage"]
    print_table(headers, rows, text_columns=3)
    if len(trials) > _MOST_ROWS:
        say(f"... and {len(trials) - _MOST_ROWS:,} more, which --json lists.")


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
