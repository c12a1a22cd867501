"""How often the verdict on a right or wrong agent is wrong, or undecided."""

import argparse
import sys
from collections import Counter
from pathlib import Path

import anyio


def main() -> None:
    sys.path[0] = str(Path(__file__).parents[1])  # It is run as a folder, like the other scripts.
    from wording.measure import measure

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="lists of cases")
    parser.add_argument("--models", type=Path, help="the models file")
    parser.add_argument("--evaluator-llm", default="", help="the judge; the default is none")
    parser.add_argument("--mistakes", action="store_true", help="list all but the right verdicts")
    options = parser.parse_args()
    results = anyio.run(measure, options.files, options.models, options.evaluator_llm)
    for is_right in (True, False):
        counts = Counter(result.outcome for result in results if result.is_right == is_right)
        print(f"{counts.total()} {'right' if is_right else 'wrong'} agents: {dict(counts)}")
    for outcome in ("wrong", "undecided"):
        count = sum(result.outcome == outcome for result in results)
        print(f"{outcome}: {count} of {len(results)}, {count / len(results):.1%}")
    flagged = [r for r in results if r.is_right and r.findings]
    print(f"right agents with a finding: {len(flagged)}")
    for r in results if options.mistakes else ():
        if r.outcome != "right" or r in flagged:
            print(f"{r.outcome} {r.id} (right: {r.is_right}): {r.detail} {r.findings or ''}")


if __name__ == "__main__":
    main()
