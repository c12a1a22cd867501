"""What `compare` found by signal group."""

from vitascope._core.text import Json
from vitascope._core.wording import plural
from vitascope_cli.render.terminal import print_table, say
from vitascope_cli.render.wording import percent


def print_groups(found: Json) -> None:
    rows = []
    for group in filter(lambda group: group["tasks"] or group["missing"], found["signal_groups"]):
        place = " / ".join(filter(None, (group["location"], group["concern"])))
        rows.append(_row(place.replace("_", "-").capitalize(), group))
        rows += [
            _row(f"  {s['id']}{' (uncalibrated)' if s['calibrated'] is False else ''}", s)
            for s in group["signals"]
            if s["base"] or s["candidate"] or s["missing"]
        ]
    say("\nTrials that fail, by signal group", "bold")
    if rows:
        print_table(["", "Base", "Candidate", "Change", "95% interval", "Tasks"], rows)
    else:
        say("No signal that was judged alike applies to these trials.")
    if any(group["missing"] for group in found["signal_groups"]):
        say("* leaves out trials with no result, which --json counts.", "yellow")
    if unlike := found["signals_judged_differently"]:
        say(
            f"Not judged alike in both runs, so left out: {', '.join(unlike)}. "
            "Run the same `vitascope diagnose` on each.",
            "yellow",
        )


def print_departures(run: Json) -> None:
    if not (found := run["replayed_log"]):
        return
    say(
        f"\n{run['run']} left the log in {found['trials_with_calls_not_in_log']:,} of "
        f"{plural(found['trials'], 'trial')}: the log has no result for "
        f"{found['calls_not_in_log']:,} of its {plural(found['calls'], 'call')}.",
        "yellow" if found["calls_not_in_log"] else "",
    )
    if early := found["trials_ended_early"]:
        say(f"It ended {plural(early, 'trial')} before the logged user had finished.", "yellow")


def _row(name: str, change: Json) -> tuple[str, ...]:
    tasks = f"{change['tasks']:,}{'*' if change['missing'] else ''}"
    if not change["tasks"]:
        return name, "-", "-", "-", "-", tasks
    low, high = (100 * end for end in change["difference_interval"])
    rates = percent(change["base"]), percent(change["candidate"])
    return name, *rates, f"{100 * change['difference']:+.1f}", f"{low:+.1f} to {high:+.1f}", tasks
