"""`vitascope tasks`."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from orchestrator.clients import Clients
from orchestrator.task_tools import complexity
from orchestrator.task_tools.tool_graph import ToolGraph
from orchestrator.task_tools.validation import Validator
from vitascope._core import enums
from vitascope._core.errors import InputError
from vitascope._core.text import shorten
from vitascope._io.replacing import PUBLIC, replacing
from vitascope._llm import ModelCatalog
from vitascope._tasks import published, select_tasks
from vitascope._tasks.task_file import json_schema
from vitascope._workflows.settings import judge_config
from vitascope.v1.orchestrator_pb2 import Task
from vitascope.v1.trajectory_pb2 import Language, Sampling, Setting
from vitascope_cli import exit_status, options
from vitascope_cli.hosting.stack import Startup, embedded_peers
from vitascope_cli.render.proofs import show_proofs
from vitascope_cli.render.task_stats import show_stats
from vitascope_cli.render.terminal import print_json, print_table, results, say
from vitascope_cli.shell import run_shell

_LONGEST_GOAL = 60


@dataclass(frozen=True)
class _Choice:
    """The options that say which tasks are meant, and in which world."""

    domains: list[str]
    domain_files: tuple[Path, ...]
    language: Language.ValueType | None
    encoding: str
    store: str
    tool_timeout: float = Startup.tool_timeout

    def tasks(self, paths: tuple[Path, ...]) -> list[Task]:
        return published.find_tasks(paths, self.domains, self.language, self.encoding)

    @asynccontextmanager
    async def examined(
        self, tasks: list[Task], catalog: ModelCatalog | None = None
    ) -> AsyncIterator[tuple[Clients, list[tuple[Task, Setting]]]]:
        startup = Startup(
            catalog or ModelCatalog(), self.domain_files, tool_timeout=self.tool_timeout
        )
        async with embedded_peers(startup) as clients:
            yield clients, [(task, await clients.world.describe(task)) for task in tasks]


def _choosing(body: Callable[..., Any]) -> Callable[..., Any]:
    for option in (
        options.store,
        options.encoding,
        options.language,
        options.domain_files,
        options.domain,
    ):
        body = option(body)
    return body


@click.group("tasks")
def command() -> None:
    """List, check, measure, try out and fetch tasks. With no TASKS, the starter suite is meant."""


@command.command("list")
@options.task_paths
@options.as_json
@_choosing
@options.asynchronous
async def list_tasks(paths: tuple[Path, ...], as_json: bool, **chosen: Any) -> None:
    """Read TASKS, which are files or folders, and list them."""
    choice = _Choice(**chosen)
    async with choice.examined(choice.tasks(paths)) as (_, examined):
        listed = [
            {
                "id": task.key.id,
                "suite": task.key.suite,
                "language": enums.label(Language, task.key.language),
                "domains": list(setting.domains),
                "tags": list(task.tags),
                "tools": len(setting.tools),
                "rubrics": len(task.criteria.rubric),
                "required_orders": len(task.criteria.required_state.records),
                "goal": task.user.goal,
            }
            for task, setting in examined
        ]
    if as_json:
        return print_json(listed)
    rows = [
        (
            t["id"],
            t["suite"],
            t["language"],
            shorten(str(t["goal"]), _LONGEST_GOAL),
            t["tools"],
            t["rubrics"],
        )
        for t in listed
    ]
    return print_table(
        ["Id", "Suite", "Language", "Goal", "Tools", "Criteria"], rows, text_columns=4
    )


@command.command("check")
@options.task_paths
@options.models
@options.model("evaluator", "A model for the criteria that have no check.")
@options.tool_timeout
@options.as_json
@_choosing
@options.asynchronous
async def check(
    paths: tuple[Path, ...],
    models: Path | None,
    evaluator_llm: str | None,
    evaluator_llm_args: Sampling | None,
    as_json: bool,
    **chosen: Any,
) -> int:
    """Prove that each task's solution passes and that common mistakes fail."""
    choice, judge = _Choice(**chosen), judge_config(None, evaluator_llm, evaluator_llm_args)
    catalog = ModelCatalog(models if evaluator_llm else None)
    catalog.allow(judge.model.name)
    async with choice.examined(choice.tasks(paths), catalog) as (clients, examined):
        await clients.judge.check(judge, probe=True)
        proofs = [
            (task, await Validator(clients, judge).validate(task, setting))
            for task, setting in examined
        ]
    show_proofs(proofs, as_json=as_json)
    is_sound = all(proof.status != "unsound" for _, proof in proofs)
    return exit_status.DONE if is_sound else exit_status.CHECK_FAILED


@command.command("stats")
@options.task_paths
@click.option("--mermaid", type=options.FILE, help="Also write the tool graph to this file.")
@options.as_json
@_choosing
@options.asynchronous
async def stats(
    paths: tuple[Path, ...], mermaid: Path | None, as_json: bool, **chosen: Any
) -> None:
    """Measure how much reasoning, tool use and interaction TASKS demand."""
    choice = _Choice(**chosen)
    async with choice.examined(choice.tasks(paths)) as (_, examined):
        graph = ToolGraph([tool for _, setting in examined for tool in setting.tools])
    if mermaid == Path("/dev/stdout"):  # By now that name leads to stderr.
        print(graph.as_mermaid(), end="", file=results(), flush=True)
    elif mermaid:
        with replacing(mermaid, PUBLIC) as output:
            output.write(graph.as_mermaid())
    show_stats(
        [(task, complexity.measure(task, setting)) for task, setting in examined],
        graph,
        as_json=as_json,
    )


@command.command("shell")
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("task_id", metavar="ID")
@click.option(
    "--json", "as_json", is_flag=True, help='Read {"tool", "arguments"} lines, and answer in JSON.'
)
@options.tool_timeout
@_choosing
@options.asynchronous
async def shell(file: Path, task_id: str, as_json: bool, **chosen: Any) -> None:
    """Call tools by hand in one task's world."""
    choice = _Choice(**chosen)
    tasks = select_tasks(choice.tasks((file,)), [task_id])
    if len(tasks) > 1:
        raise InputError(
            f"{file} has several tasks with the id {task_id}: name a file or a --language"
        )
    async with choice.examined(tasks) as (clients, [(task, setting)]):
        with clients.world.session(task, trial=0, seed=0) as session:
            await run_shell(task, setting, session, as_json=as_json)


@command.command("schema")
@click.option("--json", is_flag=True, expose_value=False, hidden=True)
@options.store
def schema(store: str) -> None:
    """Print the JSON Schema of task files, for an editor."""
    print_json(json_schema())


@command.command("fetch")
@click.argument("sets", nargs=-1, metavar="[SET]...", type=click.Choice(published.SETS))
@click.option(
    "--language", type=options.EnumChoice(Language), help="Only this one.  [default: both]"
)
@click.option("--revision", help="A branch, tag or commit of the data set.  [default: the newest]")
@click.option(
    "--output",
    "-o",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to fill.  [default: $VITASCOPE_TASKS, or .vitascope/tasks]",
)
@options.as_json
@options.store
def fetch(
    sets: tuple[str, ...],
    language: Language.ValueType | None,
    revision: str | None,
    output: Path | None,
    as_json: bool,
    store: str,
) -> None:
    """Download VitaBench's task sets from the Hugging Face hub.

    Each SET is delivery, instore, ota or cross_domain. The default is all four.
    """
    fetched = []
    for file, count in published.fetch(
        sets or published.SETS, language, revision, output or published.fetched_folder()
    ):
        fetched.append({"path": str(file), "tasks": count})
        if not as_json:
            say(f"{file}: {count} tasks")
    if as_json:
        print_json(fetched)
