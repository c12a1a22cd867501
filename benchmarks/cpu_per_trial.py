"""What `vitascope run` costs per trial against the scripted model server, as a whole process."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scripted import scripted_models


def measure(tasks: Path, models: Path, trials: int, concurrency: int) -> dict[str, float]:
    """One run into a new store, start-up included. The model server's time is not counted."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "vitascope_cli", "run", str(tasks.resolve()), "--json"]
        command += ["--agent-llm", "agent", "--user-llm", "user", "--evaluator-llm", "judge"]
        command += ["--num-trials", str(trials), "--max-concurrency", str(concurrency)]
        command += ["--store", "store.db", "--models", str(models)]
        started = time.monotonic()
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as run:
            assert run.stdout
            output = run.stdout.read()
            _, status, used = os.wait4(run.pid, 0)
        wall = time.monotonic() - started
    if status:
        sys.exit("the run did not complete")
    report = json.loads(output)
    cpu_ms = (used.ru_utime + used.ru_stime) * 1000
    requests = sum(role["requests"] for role in report["usage"].values())
    return {
        "trials": report["planned"],
        "model requests per trial": requests / report["planned"],
        "CPU per trial, ms": cpu_ms / report["planned"],
        "CPU per model request, ms": cpu_ms / requests,
        "wall time, s": wall,
        "peak memory, MiB": used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path, help="a file of delivery tasks")
    parser.add_argument("--num-trials", type=int, default=4)
    parser.add_argument("--max-concurrency", type=int, default=64)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, scripted_models(models := Path(folder, "m.yaml")):
        runs = [
            measure(options.tasks, models, options.num_trials, options.max_concurrency)
            for _ in range(options.repeats)
        ]
    for name in runs[0]:
        values = [run[name] for run in runs]
        print(
            f"{name:28}{statistics.median(values):8.1f}  ({min(values):.1f} to {max(values):.1f})"
        )


if __name__ == "__main__":
    main()
