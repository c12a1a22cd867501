"""A row for each planned trial, without its steps."""

import csv
from typing import TextIO

from vitascope._core.text import Json
from vitascope._core.usage import ROLES, known_cost
from vitascope._formats.common.values import cell
from vitascope._formats.jsonl.writer import summary_json
from vitascope._grpc.orchestrator import Orchestrator
from vitascope.v1.orchestrator_pb2 import Trial


async def write_csv(orchestrator: Orchestrator, run: str, output: TextIO) -> None:
    writer = csv.writer(output)
    writer.writerow(_row(run, Trial()))
    async for trial in orchestrator.trials(run):
        writer.writerow(map(cell, _row(run, trial).values()))


def _row(run: str, trial: Trial) -> Json:
    row = {"run": run} | summary_json(trial)
    row["state_match"] = trial.state_check.matches if trial.HasField("state_check") else None
    for role in ROLES:
        usage = getattr(trial.usage, role)
        row[f"{role}_input_tokens"] = usage.input_tokens
        row[f"{role}_output_tokens"] = usage.output_tokens
        row[f"{role}_cost_usd"] = known_cost(usage)
    return row
