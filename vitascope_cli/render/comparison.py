"""What `compare` found."""

from itertools import permutations

from vitascope._core.text import Json
from vitascope._core.wording import plural
from vitascope._workflows.comparing import Comparison
from vitascope.v1.orchestrator_pb2 import AgentOutages
from vitascope_cli import exit_status
from vitascope_cli.render import wording
from vitascope_cli.render.diagnosis_text import print_changes
from vitascope_cli.render.safety import print_safety
from vitascope_cli.render.signal_groups import print_departures, print_groups
from vitascope_cli.render.terminal import print_json, print_table, say

_MOST_LISTED = 10
_SIDES = ("base", "candidate")
_LISTS = {
    "regressed": "Mostly passed, and now mostly fail",
    "improved": "Mostly failed, and now mostly pass",
    "flaky": "Flaky: both pass and fail within a run",
}
_GATE_STYLES = {"pass": "bold green", "fail": "bold red", "inconclusive": "bold yellow"}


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
            f"over {plural(found['tasks'], 'task')}"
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


_STATUS = {
    None: exit_status.DONE,
    "pass": exit_status.DONE,
    "fail": exit_status.CHECK_FAILED,
    "inconclusive": exit_status.INCOMPLETE,
}


def show_comparison(comparison: Comparison, *, as_json: bool) -> int:
    """Print it, and return the exit status."""
    if as_json:
        print_json(vars(comparison))
    else:
        if unlike := comparison.differences:
            say(f"These runs differ in more than the agent: {', '.join(unlike)}.\n", "yellow")
        print_comparison(vars(comparison))
    return _STATUS[comparison.gate]
