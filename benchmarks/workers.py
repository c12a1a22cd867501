"""How throughput grows with workers, and what a trial costs each part of a cluster.

It needs an empty PostgreSQL database.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import psutil
import psycopg
from scripted import scripted_models

from vitascope.client import Client

PEERS = ("world", "user-sim", "judge")


@contextmanager
def started(*arguments: str) -> Iterator[tuple[psutil.Process, dict[str, Any]]]:
    command = [sys.executable, "-m", "vitascope_cli", *arguments, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            yield psutil.Process(process.pid), json.loads(process.stdout.readline())
        finally:
            process.terminate()


def database_bytes(url: str) -> int:
    with psycopg.connect(url) as connection:
        return int(next(connection.execute("SELECT pg_database_size(current_database())"))[0])


def database_processes(url: str) -> list[psutil.Process]:
    """None if the server is on another machine."""
    others = "datname = current_database() AND pid <> pg_backend_pid()"
    with psycopg.connect(url) as connection:
        ids = {
            pid for (pid,) in connection.execute(f"SELECT pid FROM pg_stat_activity WHERE {others}")
        }
    return [
        p for p in psutil.process_iter(["name"]) if p.pid in ids and p.info["name"] == "postgres"
    ]


def cpu_seconds(parts: dict[str, list[psutil.Process]]) -> dict[str, float]:
    return {part: sum(sum(p.cpu_times()[:2]) for p in group) for part, group in parts.items()}


def measure(options: argparse.Namespace, workers: int) -> float:
    """Prints one run's figures, and gives its trials a second."""
    parts: dict[str, list[psutil.Process]] = defaultdict(list)
    with ExitStack() as stack:

        def start(part: str, *arguments: str) -> str:
            process, said = stack.enter_context(started(*arguments))
            parts[part].append(process)
            return str(said.get("address"))

        anywhere = "--listen", "127.0.0.1:0"
        peers = [f"--{name}={start(name, 'serve', name, *anywhere)}" for name in PEERS]
        client = Client(start("orchestrator", "serve", "orchestrator", *anywhere, *peers))
        for _ in range(workers):
            start("workers", "worker", *peers, f"--concurrency={options.concurrency}")
        name = f"workers-{workers}-{time.time_ns()}"
        models = {"agent_llm": "agent", "user_llm": "user", "evaluator_llm": "judge"}
        size, before = database_bytes(options.store), cpu_seconds(parts)
        client.start(
            name,
            options.tasks,
            audit_user=False,
            num_trials=options.num_trials,
            max_concurrency=2 * workers * options.concurrency,
            **models,  # type: ignore[arg-type]
        )
        report = client.wait(name)
        parts["PostgreSQL"] = database_processes(options.store)
        trials, seconds = report.scores.counts.planned, report.duration.ToNanoseconds() / 1e9
        if report.scores.counts.passed + report.scores.counts.failed != trials:
            sys.exit("the run did not complete")
        print(f"{workers} workers: {trials} trials, {trials / seconds:.2f} a second")
        for part, spent in cpu_seconds(parts).items():
            cpu_ms = (spent - before.get(part, 0)) * 1000 / trials
            memory = max((p.memory_info().rss for p in parts[part]), default=0) / 2**20
            print(f"  {part:14}{cpu_ms:7.1f} ms of CPU a trial, {memory:4.0f} MiB a process")
        grown = (database_bytes(options.store) - size) / trials / 1000
        print(f"  the store grew by {grown:.1f} kB a trial")
    return trials / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=lambda path: Path(path).resolve(), help="delivery tasks")
    parser.add_argument("store", help="postgresql://...")
    parser.add_argument("--num-trials", type=int, default=2)
    parser.add_argument("--concurrency", type=int, default=8, help="trials at once in each worker")
    parser.add_argument("--latency-ms", default="200", help="of each model reply")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        models = Path(folder, "models.yaml")
        os.environ |= {"VITASCOPE_STORE": options.store, "VITASCOPE_MODELS": str(models)}
        with scripted_models(models, "--latency-ms", options.latency_ms):
            one, three = measure(options, 1), measure(options, 3)
    print(f"three workers have {three / one:.2f} times the throughput of one")


if __name__ == "__main__":
    main()
