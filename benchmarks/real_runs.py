"""What the rule signals find in other tools' graded runs, and whether they find the bad step."""

import argparse
import json
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from judge_service.signals.attribution import find_cause
from judge_service.signals.context import RuleContext
from judge_service.signals.rules import rule_signals, run_rules
from vitascope._core.steps import batches
from vitascope._core.text import shorten
from vitascope._formats.reading import read_logs
from vitascope.v1 import diagnosis_pb2 as dx
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.judge_pb2 import Criteria
from vitascope.v1.orchestrator_pb2 import Trial

SIGNALS = rule_signals()
IDS = [signal.id for signal in SIGNALS]


class Run(NamedTuple):
    file: Path
    trial: Trial
    results: list[dx.SignalResult]

    @property
    def findings(self) -> list[dx.Finding]:
        return [finding for result in self.results for finding in result.findings]

    def cause(self, *, with_criteria: bool = True) -> dx.Cause | None:
        grades = self.trial.grades if with_criteria else [pb.Grade(verdict=self.trial.verdict)]
        grade = grades[-1] if grades else None
        return find_cause(
            RuleContext(self.trial.trajectory), grade, Criteria(), self.results, SIGNALS
        )


def diagnosed(files: Sequence[Path]) -> Iterator[Run]:
    for file in files:
        for trial in read_logs([file]).submission.imported:
            yield Run(file, trial, run_rules(RuleContext(trial.trajectory), IDS))


def with_verdict(runs: Sequence[Run], verdict: pb.Verdict.ValueType) -> list[Run]:
    return [run for run in runs if run.trial.verdict == verdict]


def against_labels(runs: Sequence[Run], labels_file: Path) -> Counter[str]:
    """AgentRx's labels count messages from 1, the system prompt and each tool result included."""
    failed = {run.trial.task.id: run for run in with_verdict(runs, pb.VERDICT_FAILED)}
    counts: Counter[str] = Counter()
    for label in json.loads(labels_file.read_text(encoding="utf-8")):
        run, failures = failed[str(label["trajectory_id"])], label["failures"]
        first = min(failures, key=lambda failure: failure["step_number"])
        root_id = str(label["root_cause"]["failure_id"])
        root = next(failure for failure in failures if str(failure["failure_id"]) == root_id)
        counts["labelled runs"] += 1
        counts["whose first failure is the user's"] += _blames_user(first)
        counts["whose root cause is the user's"] += _blames_user(root)
        for way, with_criteria in (("with criteria", True), ("findings alone", False)):
            cause = run.cause(with_criteria=with_criteria)
            has_step = cause is not None and cause.HasField("step")
            numbers = (
                _message_numbers(run.trial.trajectory)[cause.step] if cause and has_step else ()
            )
            counts[f"{way}: a step is named"] += has_step
            counts[f"{way}: it is the first labelled failure"] += first["step_number"] in numbers
            counts[f"{way}: it is the labelled root cause"] += root["step_number"] in numbers
    return counts


def _blames_user(failure: dict[str, Any]) -> bool:
    return "user" in failure["failed_agent"].lower()


def _message_numbers(trajectory: pb.Trajectory) -> dict[int, tuple[int, ...]]:
    """A tool step stands for two messages: the one with the call, and its result."""
    numbers: dict[int, tuple[int, ...]] = {step.index: () for step in trajectory.steps}
    number = int(bool(trajectory.agent_instructions))
    for batch in batches(trajectory.steps):
        asked = number = number + 1
        numbers[batch.first.index] = (asked,)
        for call in batch.calls:
            number += 1
            numbers[call.index] = (asked, number)
    return numbers


def _print_shares(runs: Sequence[Run]) -> None:
    groups = [with_verdict(runs, verdict) for verdict in (pb.VERDICT_PASSED, pb.VERDICT_FAILED)]
    print(
        f"{'runs with a finding':24}{len(groups[0]):8} passed{len(groups[1]):8} failed  applies to"
    )
    for signal in [*IDS, "any"]:
        row, applies = f"{signal:24}", 0
        for group in groups:
            standings = [
                {r.standing for r in run.results if signal in (r.signal, "any")} for run in group
            ]
            hits = sum(dx.SIGNAL_STANDING_FAILED in found for found in standings)
            applies += sum(found != {dx.SIGNAL_STANDING_NOT_APPLICABLE} for found in standings)
            row += f"{hits:8} {hits / (len(group) or 1):6.1%}"
        print(f"{row}{applies:12}")
    causes = list(filter(None, (run.cause() for run in groups[1])))
    print(f"\n{sum(c.HasField('step') for c in causes)} failed runs have a first bad step")
    for kind, count in Counter(cause.kind for cause in causes).most_common():
        print(f"{kind:24}{count:8}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="anything that `import` reads")
    parser.add_argument("--labels", type=Path, help="AgentRx's ground truth for the first file")
    parser.add_argument("--show", choices=["passed", "failed"], help="list these runs' findings")
    options = parser.parse_args()
    runs = list(diagnosed(options.files))
    _print_shares(runs)
    started = time.process_time()
    for run in runs:
        run._replace(results=run_rules(RuleContext(run.trial.trajectory), IDS)).cause()
    cpu_ms = (time.process_time() - started) / len(runs) * 1000
    print(f"\nCPU per run, with its cause: {cpu_ms:.1f} ms")
    if options.labels:
        labelled = [run for run in runs if run.file == options.files[0]]
        print()
        for name, count in against_labels(labelled, options.labels).items():
            print(f"{name:52}{count:4}")
    verdict = pb.Verdict.Value(f"VERDICT_{(options.show or 'unspecified').upper()}")
    for run in with_verdict(runs, verdict):
        for found in run.findings:
            place = f"{run.file.name} {run.trial.task.id}/{run.trial.number} step {found.step}"
            print(f"{place} {found.signal}: {found.reason} | {shorten(found.quote, 200)}")


if __name__ == "__main__":
    main()
