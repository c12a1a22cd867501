"""Prints a run's rewards for a person."""

from collections import Counter
from collections.abc import Sequence

from vitascope._core.text import Json, shorten
from vitascope._core.wording import plural
from vitascope._rewards.formula import GUARDRAIL
from vitascope._rewards.weights import OUTCOME
from vitascope_cli.render.terminal import print_table, say

_MOST_ROWS = 40
_MOST_REASONS = 5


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
