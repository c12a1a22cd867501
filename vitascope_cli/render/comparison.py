"""What `compare` found."""

from collections.abc import Sequence
from itertools import permutations
from statistics import fmean, median
from typing import NamedTuple

from vitascope._analysis.comparison import Gate, Pair, Side, difference
from vitascope._analysis.signal_comparison import SignalComparison
from vitascope._core import enums, trial_status
from vitascope._core.text import Json
from vitascope._core.usage import known_cost
from vitascope._formats.results.diagnosis_json import changes_json
from vitascope._formats.results.report_json import outages_json
from vitascope.v1.orchestrator_pb2 import AgentOutages, Report, Trial
from vitascope.v1.trajectory_pb2 import Language
from vitascope_cli.render import wording
from vitascope_cli.render.diagnosis_text import print_changes
from vitascope_cli.render.safety import print_safety
from vitascope_cli.render.signal_groups import (
    departures_json,
    groups_json,
    print_departures,
    print_groups,
)
from vitascope_cli.render.terminal import print_table, say

_MOST_LISTED = 10
_SIDES = ("base", "candidate")
_LISTS = {
    "regressed": "Mostly passed, and now mostly fail",
    "improved": "Mostly failed, and now mostly pass",
    "flaky": "Flaky: both pass and fail within a run",
}
_GATE_STYLES = {"pass": "bold green", "fail": "bold red", "inconclusive": "bold yellow"}


class Compared(NamedTuple):
    report: Report
    trials: list[Trial]


def by_signal(base: Compared, candidate: Compared) -> SignalComparison:
    return SignalComparison(base.report.run, base.trials, candidate.report.run, candidate.trials)


def comparison_json(
    base: Compared, candidate: Compared, pairs: Sequence[Pair], gate: Gate | None
) -> Json:
    found = difference(pairs)
    known = [pair for pair in pairs if pair.base.results and pair.candidate.results]
    lists = {
        "new_safety_failures": [pair for pair in pairs if pair.new_safety_failures],
        "regressed": [pair for pair in known if pair.base.rate > 0.5 > pair.candidate.rate],
        "improved": [pair for pair in known if pair.base.rate < 0.5 < pair.candidate.rate],
        "flaky": [pair for pair in pairs if _is_flaky(pair.base) or _is_flaky(pair.candidate)],
    }
    return {
        "base": _run(base),
        "candidate": _run(candidate),
        "tasks": len(known),
        "difference": found and found.value,
        "difference_interval": found and list(found.interval),
        "smallest_visible_drop": found and found.smallest_visible_drop,
        **{name: list(map(_pair, listed)) for name, listed in lists.items()},
        **changes_json(base.report, candidate.report),
        **groups_json(by_signal(base, candidate)),
        "gate": gate and gate.decision,
        "gate_reason": gate and gate.reason,
    }


def print_comparison(found: Json) -> None:
    def shown(value: float | None, form: str) -> str:
        return "unknown" if value is None else form.format(value)

    rows = [
        (
            role,
            run["run"],
            shown(run["avg"], "{:.1%}"),
            f"{run['results']}/{run['planned']}"
            if run["results"] or not run["ungraded"]
            else "ungraded",
            shown(run["agent_cost_per_trial"], "${:.4f}"),
            shown(run["median_agent_seconds"], "{:.2f} s"),
        )
        for role, run in (("Base", found["base"]), ("Candidate", found["candidate"]))
    ]
    print_table(
        ["", "Run", "Avg", "Results", "Agent cost a trial", "Median agent time"],
        rows,
        text_columns=2,
    )
    if found["tasks"]:
        low, high = (100 * end for end in found["difference_interval"])
        say(
            f"\nDifference  {100 * found['difference']:+.1f} points "
            f"(95% interval {low:+.1f} to {high:+.1f}) "
            f"over {wording.plural(found['tasks'], 'task')}"
        )
        drop = found["smallest_visible_drop"]
        say(
            f"The smallest drop that this suite would reliably show is {100 * drop:.0f} points."
            if drop < 1
            else "This suite is too small to show any drop reliably."
        )
    print_safety(found)
    # Verdicts on one side alone compare with nothing.
    for name, title in _LISTS.items() if found["tasks"] else ():
        if found[name]:
            say(f"\n{title} ({len(found[name])})", "bold")
        for task in found[name][:_MOST_LISTED]:
            name_of = f"{task['task_id']} ({task['suite']}, {task['language']})"
            counts = " -> ".join(
                f"{task[side]['passed']}/{task[side]['results']}" for side in _SIDES
            )
            say(f"  {name_of}  {counts}")
        if len(found[name]) > _MOST_LISTED:
            say("  and more, which --json lists")
    # These count whole runs, and a replay may have only a part of its original's tasks.
    if not any(found[a]["replay_of"] == found[b]["run"] for a, b in permutations(_SIDES)):
        print_changes(found)
    print_groups(found)
    for side in _SIDES:
        print_departures(found[side])
        if (outages := AgentOutages(**found[side]["agent_outages"])).reported:
            say(f"\n{found[side]['run']}: {wording.outages(outages)}", "yellow")
    if found["gate"]:
        say(f"\nGate: {found['gate']}: {found['gate_reason']}", _GATE_STYLES[found["gate"]])


def _run(run: Compared) -> Json:
    scores, graded = run.report.scores, list(filter(trial_status.has_result, run.trials))
    played = graded or list(filter(trial_status.has_conversation, run.trials))
    costs = [
        known_cost(trial.usage.agent) if trial.usage.agent.ListFields() else None
        for trial in played
    ]
    return {
        "run": run.report.run.name,
        "agent_version": run.report.run.settings.agent.version or None,
        "agent_outages": outages_json(run.report),
        "avg": scores.avg.value if scores.avg.tasks else None,
        "planned": scores.counts.planned,
        "results": len(graded),
        "replay_of": run.report.run.settings.replay_of or None,
        "ungraded": scores.counts.ungraded,
        "replayed_log": departures_json(run.trials),
        "agent_cost_per_trial": fmean(c or 0 for c in costs)
        if costs and None not in costs
        else None,
        "median_agent_seconds": median(t.agent_seconds for t in played)
        if played and not run.report.imported
        else None,
    }


def _pair(pair: Pair) -> Json:
    suite, language, task = pair.task
    sides = {"base": pair.base, "candidate": pair.candidate}
    return {
        "task_id": task,
        "suite": suite,
        "language": enums.label(Language, language),
        **{name: {"passed": side.passed, "results": side.results} for name, side in sides.items()},
        "new_safety_failures": sorted(pair.new_safety_failures),
    }


def _is_flaky(side: Side) -> bool:
    return 0 < side.passed < side.results
