"""How long the viewer takes to open a large run. Its trials are synthetic, and imported."""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from urllib.request import urlopen

from playwright.sync_api import sync_playwright

_VITASCOPE = [sys.executable, "-m", "vitascope_cli"]
_PAGES = {
    "the run": "run?name=large",
    "its failures": "run?name=large&verdict=failed",
    "one trial": "trial?run=large&task=task-0",
    "the run list": "",
    "two such runs": "compare?base=large&candidate=large",
}
_REPLIES = [
    "Your table is free at seven.",
    "<think>Look it up.</think> Your table is free at seven.",
    "That is booking BK20931877.",
    "The set menu costs $412.",
    "",
]


def write_results(path: Path, tasks: int, trials: int) -> None:
    """In tau-bench's form. Half fail, most of them with a fault that a rule signal finds."""
    generator = random.Random(0)
    call = {"id": "1", "type": "function", "function": {"name": "get_tables", "arguments": "{}"}}
    with path.open("w") as file:
        for task, trial in ((task, trial) for task in range(tasks) for trial in range(trials)):
            passed = generator.random() < 0.5
            messages = [
                {"role": "user", "content": "Is there a table for two tonight?"},
                {"role": "assistant", "tool_calls": [call]},
                {"role": "tool", "tool_call_id": "1", "content": '{"free": ["19:00"]}'},
                {
                    "role": "assistant",
                    "content": _REPLIES[0] if passed else generator.choice(_REPLIES),
                },
                {"role": "user", "content": "Thank you."},
            ]
            record = {"task_id": f"task-{task}", "trial": trial, "reward": int(passed)}
            print(json.dumps(record | {"info": {}, "traj": messages}), file=file)


def timed(name: str, open_page: Callable[[str], object], url: str, repeats: int) -> None:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        open_page(url)
        times.append(time.perf_counter() - started)
    print(f"{name:28}{statistics.median(times):6.2f} s  ({min(times):.2f} to {max(times):.2f})")


def measure(origin: str, repeats: int) -> None:
    """The first request is counted, and the viewer keeps no result from one to the next."""
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page()
        page.goto(f"{origin}healthz")
        timed("the run, in Chromium", page.goto, origin + _PAGES["the run"], repeats)
        if not page.locator("#trials a.mark").count():
            sys.exit("the run's page shows no trials")
    for name, path in _PAGES.items():
        timed(f"{name}, over HTTP", lambda url: urlopen(url).read(), origin + path, repeats)
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--num-tasks", type=int, default=2500)
    parser.add_argument("--num-trials", type=int, default=4)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--store", type=Path, help="keep the run here, or use the one kept here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        store = options.store or Path(folder, "store.db")
        flags = ["--store", str(store), "--json"]
        making = ["report", "large"]
        if not store.exists():
            write_results(results := Path(folder, "r.jsonl"), options.num_tasks, options.num_trials)
            making = ["import", str(results), "--name", "large"]
        report = json.loads(subprocess.check_output([*_VITASCOPE, *making, *flags]))
        print(f"{report['planned']:,} trials of {report['tasks']:,} tasks")
        viewing = [*_VITASCOPE, "view", "--listen", "127.0.0.1:0", *flags]
        with subprocess.Popen(viewing, stdout=subprocess.PIPE) as viewer:
            try:
                assert viewer.stdout
                measure(json.loads(viewer.stdout.readline())["url"], options.repeats)
            finally:
                viewer.terminate()


if __name__ == "__main__":
    main()
