"""The results of the `labels` commands, for a person."""

from collections.abc import Callable
from pathlib import Path

from vitascope._core.wording import plural
from vitascope_cli.render.accuracy import Result, cost, origins
from vitascope_cli.render.terminal import print_table, say

_COUNTS = ("items", "labellers", "settled", "disputed", "waiting", "set_aside")


def print_exported(result: Result, quorum: int) -> None:
    samples, suffix = result["signals"], Path(result["sheet"]).suffix
    rows = (
        [s["signal"], *map("{drawn}/{of}".format_map, s["strata"].values()), *s["splits"].values()]
        for s in samples
    )
    print_table(_headers("signal", *samples[0]["strata"], *samples[0]["splits"]), rows)
    say(f"\nWrote {plural(sum(s['items'] for s in samples), 'item')} to {result['sheet']}.")
    say(
        f"Give a copy to each of {quorum} or more labellers. "
        f"Keep {result['references']} to yourself."
    )
    say(f"Then: vitascope labels import ann{suffix} bo{suffix} cai{suffix}")


def print_imported(result: Result) -> None:
    rows = (
        [s["signal"], *(s[n] for n in _COUNTS), "-" if s["alpha"] is None else f"{s['alpha']:.2f}"]
        for s in result["signals"]
    )
    print_table(_headers("signal", *_COUNTS, "alpha"), rows)
    if settled := [summary for summary in result["signals"] if summary["settled"]]:
        say()
        rows = ([s["signal"], origins(s), s["failing"], *s["splits"].values()] for s in settled)
        headers = _headers("settled", "origin", "failing", *settled[0]["splits"])
        print_table(headers, rows, text_columns=2)
    say(f"\nThe labels are in {result['references']}.")


def advise_on_unsettled(result: Result, quorum: int, tell: Callable[[str], None]) -> None:
    if waiting := sum(summary["waiting"] for summary in result["signals"]):
        tell(
            f"Not settled, for want of {quorum} labellers: {plural(waiting, 'item')}. Import more "
            "sheets, or give one with --expert to take its answers as final."
        )
    if disputed := sum(summary["disputed"] for summary in result["signals"]):
        tell(
            f"In dispute: {plural(disputed, 'item')}. Have an expert fill in {result['disputes']}, "
            f"then: vitascope labels import --expert {result['disputes']}"
        )


def print_injected(result: Result) -> None:
    counts = result["signals"]
    rows = ([c["signal"], c["clean"], c["pairs"], *c["splits"].values()] for c in counts)
    print_table(_headers("signal", "clean", "pairs", *counts[0]["splits"]), rows)
    written = plural(2 * sum(count["pairs"] for count in counts), "gold label")
    say(f"\nWrote {written} to {result['references']}.")
    if bare := [count["signal"] for count in counts if not count["pairs"]]:
        say(f"No clean conversation has a place for a fault of {', '.join(bare)}.")


def print_taught(result: Result) -> None:
    failing, passing = result["failing"], result["passing"]
    say(
        f"The teachers agreed on {failing + passing:,} of {plural(result['items'], 'item')}: "
        f"{failing:,} fail and {passing:,} pass. Left out: {result['disagreed']:,} that they "
        f"disagreed on, and {result['unreadable']:,} with an unreadable reply. "
        f"Cost {cost(result['usage'])}."
    )


def _headers(*keys: str) -> list[str]:
    return [key.replace("_", " ").capitalize() for key in keys]
