"""How well the rule signals and the first bad step do on planted faults."""

import argparse
import sys
from pathlib import Path

import anyio


def main() -> None:
    sys.path[0] = str(Path(__file__).parents[1])  # It is run as a folder, like the other scripts.
    from planted_faults.measure import SIGNALS, measure

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true", help="use the other set of wordings")
    parser.add_argument("--seeds", type=int, default=2, help="trials for each task and change")
    parser.add_argument("--mistakes", action="store_true", help="list every miss and false alarm")
    options = parser.parse_args()
    tally = anyio.run(
        measure, "held_out.yaml" if options.held_out else "wordings.yaml", options.seeds
    )
    print(", ".join(f"{count} trials {what}" for what, count in tally.trials.items()))
    print(f"{'signal':24}{'planted':>8}{'found':>8}{'false':>8}{'precision':>11}{'recall':>8}")
    for name in [*sorted(signal.id for signal in SIGNALS), "all"]:
        found, missed, false = (tally.signals[name][key] for key in ("found", "missed", "false"))
        shares = f"{tally.share(name, 'false'):11.3f}{tally.share(name, 'missed'):8.3f}"
        print(f"{name:24}{found + missed:8}{found:8}{false:8}{shares}")
    right, failed = tally.causes["right"], tally.causes.total()
    print(f"first bad step: right in {right} of {failed} failed trials, {right / failed:.1%}")
    if options.mistakes:
        print(*sorted(tally.mistakes), sep="\n")


if __name__ == "__main__":
    main()
