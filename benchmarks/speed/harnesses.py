"""One run of each harness against a new scripted server, checked against what the server saw."""

import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fake_llm import ROLES, SCRIPT, USER_LINES
from scripted import scripted_server, server_stats

from speed.processes import Used, measure, require

Json = dict[str, Any]

VITASCOPE = (sys.executable, "-m", "vitascope_cli")
TOOLS_CALLED = [step[0] for step in SCRIPT if not isinstance(step, str)]
# Vitascope's agent also answers the user's goodbye.
AGENT_REQUESTS = len(SCRIPT) + 1
# The cheapest that were found for version 0.3.298 and still keep each sample in the log.
INSPECT_SETTINGS = (
    "--display=none",
    "--log-format=eval",
    "--no-log-realtime",
    "--no-log-model-api",
    "--no-score-display",
    "--ctl-server=false",
)
_MODELS = ("--agent-llm", "agent", "--user-llm", "user", "--evaluator-llm", "judge")


@dataclass(frozen=True)
class Load:
    tasks: int
    trials_each: int = 1
    concurrency: int = 64
    reply_seconds: float = 0
    recorded: bool = False

    @property
    def trials(self) -> int:
        return self.tasks * self.trials_each

    @property
    def flags(self) -> list[object]:
        sizes = ["--num-tasks", self.tasks, "--num-trials", self.trials_each]
        return [*_MODELS, *sizes, "--max-concurrency", self.concurrency]


@dataclass(frozen=True)
class Run:
    trials: int
    used: Used
    server: Json
    # What the server received, probes apart, if the load was `recorded`.
    recording: list[Json]
    # The most requests in one trial, if the load has a wait. Each needs the reply before it.
    longest_chain: int = 0

    @property
    def requests(self) -> int:
        return sum(_requests(self.server).values())

    @property
    def cpu_ms_per_trial(self) -> float:
        return self.used.cpu_seconds * 1000 / self.trials

    @property
    def cpu_ms_per_request(self) -> float:
        return self.used.cpu_seconds * 1000 / self.requests

    def requests_of(self, role: str) -> list[Json]:
        return [request for request in self.recording if request["model"] == role]


def run_vitascope(tasks: Path, load: Load, *, litellm: bool = False) -> Run:
    def entry(url: str, role: str) -> Json:
        named = {"model": f"openai/{role}", "api_base": url, "api_key": "scripted"}
        return named if litellm else {"base_url": url}

    with _setting(load) as (folder, url):
        models = _models_file(folder, lambda role: entry(url, role))
        command = [*VITASCOPE, "run", tasks, *load.flags, "--models", models, "--json"]
        command.append("--no-audit-user")  # The other harnesses have no audit.
        used, out = measure(command, folder)
        report, server = json.loads(out.read_bytes()), server_stats(url)
        seen = _requests(server)
        require("Vitascope's graded trials", report["passed"] + report["failed"], load.trials)
        require("Vitascope's tool calls", report["tool_calls"], len(TOOLS_CALLED) * load.trials)
        counted = {role: report["usage"][role]["requests"] for role in ROLES}
        require("Vitascope's requests", seen, counted)
        require("Vitascope's retries", sum(report["usage"][r]["retries"] for r in ROLES), 0)
        played = {role: count - 1 for role, count in seen.items()}  # Each model is probed once.
        _require_script("Vitascope", played, load.trials, AGENT_REQUESTS)
        chain = _longest_chain(report["run"], folder) if load.reply_seconds else 0
        return Run(load.trials, used, server, _recording(folder)[len(ROLES) :], chain)


def run_vita(program: Path, load: Load, task_ids: list[str]) -> Run:
    """It reads its own copy of the tasks, which must be the same ones."""
    with _setting(load) as (folder, url):
        entry = {"base_url": f"{url}/chat/completions", "headers": {}, "temperature": 0}
        models, results = _models_file(folder, lambda _: entry), folder / "results.json"
        command = [program, "run", "--domain=delivery", "--language=english", *load.flags]
        variables = {"VITA_MODEL_CONFIG_PATH": str(models)}
        used, _ = measure([*command, "--save-to", results], folder, variables)
        server = server_stats(url)
        run = Run(load.trials, used, server, _recording(folder))
        episodes = json.loads(results.read_bytes())["simulations"]
    require("vita's finished trials", len(episodes), load.trials)
    require("vita's tasks", {e["task_id"] for e in episodes}, set(task_ids[: load.tasks]))
    offered = {tool["function"]["name"] for tool in run.requests_of("agent")[0]["tools"]}
    require("tools that vita lacks (it did before 2026)", set(TOOLS_CALLED) - offered, set())
    seen = _requests(server)
    windows = sum(len(e["reward_info"]["window_evaluations"] or ()) for e in episodes)
    require("vita's judge requests", seen["judge"], windows)
    _require_script("vita", seen, load.trials, len(SCRIPT))
    return run


def run_inspect(
    program: Path, load: Load, trials: list[Json], settings: tuple[str, ...] = INSPECT_SETTINGS
) -> Run:
    """`trials` is what Vitascope sent for each task, as `speed.replay` lays it out."""
    with _setting(load) as (folder, url):
        (folder / "trials.json").write_text(json.dumps(trials[: load.tasks]))
        # Inspect finds a task only by a relative path, and works in the task's folder.
        (folder / "task.py").write_bytes(Path(__file__).with_name("inspect_task.py").read_bytes())
        command = [program, "eval", "task.py", "--model=openai-api/scripted/agent"]
        command += ["-M", "strict_tools=false", f"--epochs={load.trials_each}"]
        command += [f"--max-{what}={load.concurrency}" for what in ("connections", "samples")]
        variables = {"SCRIPTED_BASE_URL": url, "SCRIPTED_API_KEY": "scripted"}
        used, _ = measure([*command, "--log-dir=logs", *settings], folder, variables)
        server = server_stats(url)
        (log,) = (folder / "logs").iterdir()
        _, out = measure([program, "log", "dump", "--header-only", log], folder)
        header = json.loads(out.read_bytes())
        require("Inspect's error", (header.get("error") or {}).get("message"), None)
        require("Inspect's finished samples", header["results"]["completed_samples"], load.trials)
        seen = _requests(server)
        windows = sum(len(trial["judge"]) for trial in trials[: load.tasks]) * load.trials_each
        require("Inspect's judge requests", seen["judge"], windows)
        _require_script("Inspect", seen, load.trials, AGENT_REQUESTS)
        return Run(load.trials, used, server, _recording(folder))


@contextmanager
def _setting(load: Load) -> Iterator[tuple[Path, str]]:
    with tempfile.TemporaryDirectory() as name:
        flags = ["--latency-ms", str(load.reply_seconds * 1000)]
        flags += ["--record", str(Path(name, "requests.jsonl"))] if load.recorded else []
        with scripted_server(*flags) as url:
            yield Path(name), url


def _models_file(folder: Path, entry: Callable[[str], Json]) -> Path:
    path = folder / "models.yaml"
    path.write_text(json.dumps({"models": [{"name": role, **entry(role)} for role in ROLES]}))
    return path


def _recording(folder: Path) -> list[Json]:
    path = folder / "requests.jsonl"
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


def _requests(server: Json) -> dict[str, int]:
    return {role: server["roles"][role].get("requests", 0) for role in ROLES}


def _require_script(harness: str, requests: dict[str, int], trials: int, agent: int) -> None:
    require(f"{harness}'s agent requests", requests["agent"], agent * trials)
    require(f"{harness}'s user requests", requests["user"], len(USER_LINES) * trials)
    require(f"{harness} asks the judge about each trial", requests["judge"] >= trials, True)


def _longest_chain(run: str, folder: Path) -> int:
    _, out = measure([*VITASCOPE, "export", run, "--format", "jsonl"], folder)
    with out.open("rb") as lines:
        usages = (json.loads(line)["usage"] for line in lines)
        return max(sum(int(usage[role]["requests"]) for role in ROLES) for usage in usages)
