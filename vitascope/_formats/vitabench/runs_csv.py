"""`--csv-output`: VitaBench's table with one row for each run."""

import csv
import io
from collections import Counter
from pathlib import Path

from vitascope._core import enums, trial_status
from vitascope._core.errors import InputError
from vitascope._core.text import Json
from vitascope._core.usage import known_cost
from vitascope._formats.common.values import cell
from vitascope._formats.vitabench.writer import stamp, termination_reason
from vitascope._grpc.orchestrator import Orchestrator
from vitascope._io.files import read_text
from vitascope._io.replacing import PUBLIC, replacing
from vitascope.v1.orchestrator_pb2 import Report, Trial
from vitascope.v1.trajectory_pb2 import VERDICT_PASSED, EvaluationType

_FIRST_COLUMN = "run_timestamp"


def read_runs_csv(path: Path) -> tuple[list[Json], str]:
    """The rows so far, and the delimiter that a spreadsheet may have changed."""
    text = read_text(path) if path.exists() else ""
    if not text.strip():
        return [], ","
    header = text.splitlines()[0]
    delimiter = max(",;\t", key=header.count)
    reader = csv.DictReader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
    )
    try:
        rows = list(reader)
    except csv.Error as error:
        raise InputError(f"{path}:{reader.line_num}: {error}") from None
    columns = reader.fieldnames or []
    if _FIRST_COLUMN not in columns:
        raise InputError(f"{path} is not a table of runs: its first line has no {_FIRST_COLUMN}")
    if len(set(columns)) < len(columns) or any(None in row for row in rows):
        raise InputError(
            f"{path}: every column needs a heading of its own, or rewriting would lose it"
        )
    return rows, delimiter


async def append_run(
    orchestrator: Orchestrator, report: Report, domain: str, results: Path | None, path: Path
) -> None:
    trials = [t async for t in orchestrator.trials(report.run.name) if trial_status.has_result(t)]
    row = {name: cell(value) for name, value in _row(report, trials, domain, results).items()}
    rows, delimiter = read_runs_csv(path)
    # A resumed run replaces its row.
    rows = [
        old for old in rows if any(old.get(key) != row[key] for key in (_FIRST_COLUMN, "run_id"))
    ]
    rows.append(row)
    mark = _byte_order_mark(path)
    with replacing(path, PUBLIC) as output:
        output.write(mark)
        columns = dict.fromkeys(column for row in rows for column in row)
        writer = csv.DictWriter(output, columns, delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def _byte_order_mark(path: Path) -> str:
    # A spreadsheet that saved the table with one needs it to read UTF-8.
    return "\ufeff" if path.is_file() and path.read_bytes() != read_text(path).encode() else ""


def _total(costs: list[float | None]) -> float | None:
    return None if None in costs else round(sum(filter(None, costs)), 4)


def _row(report: Report, trials: list[Trial], domain: str, results: Path | None) -> Json:
    run, settings, scores = report.run, report.run.settings, report.scores
    rewards = [float(trial.verdict == VERDICT_PASSED) for trial in trials]
    method = enums.label(EvaluationType, settings.judge.evaluation_type)
    row = {
        _FIRST_COLUMN: stamp(run.create_time),
        "run_id": run.name,
        "simulation_filename": str(results or ""),
        "domain": domain,
        "agent_implementation": settings.agent.kind,
        "agent_llm": settings.agent.model.name,
        "user_implementation": settings.user.kind,
        "user_llm": settings.user.model.name,
        "evaluator_llm": settings.judge.model.name,
        "num_tasks": scores.tasks,
        "num_trials": settings.num_trials,
        "total_simulations": len(trials),
        "avg_reward": round(sum(rewards) / len(rewards), 4) if rewards else None,
        "min_reward": min(rewards, default=None),
        "max_reward": max(rewards, default=None),
        "total_agent_cost": _total([known_cost(trial.usage.agent) for trial in trials]),
        "total_user_cost": _total([known_cost(trial.usage.user) for trial in trials]),
        "total_duration": round(sum(trial.duration.ToMilliseconds() for trial in trials) / 60e3, 2),
        "termination_reasons": str(dict(Counter(map(termination_reason, trials)))),
        "git_commit": f"vitascope-{run.version}",
        "seed": settings.seed,
        "max_steps": settings.max_steps,
        "max_errors": settings.max_errors,
        "max_concurrency": settings.max_concurrency,
        "enable_think": settings.agent.enable_think,
        "evaluation_type": method,
    }
    for name, rates in (("pass_at", scores.pass_at), ("pass_hat", scores.pass_hat)):
        row |= {f"{method}_{name}_{k}": round(rates[k].value, 4) for k in sorted(rates)}
    return row
