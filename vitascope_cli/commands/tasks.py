"""`vitascope tasks`."""

from pathlib import Path

import click

from vitascope import _enums
from vitascope._errors import InputError
from vitascope._tasks import select_tasks
from vitascope._text import shorten
from vitascope.v1.trajectory_pb2 import Language
from vitascope_cli import options, task_sets
from vitascope_cli.shell import run_shell
from vitascope_cli.stack import embedded_world
from vitascope_cli.terminal import print_json, print_table, say

_LONGEST_GOAL = 60


@click.group("tasks")
def command() -> None:
    """List, try out and fetch tasks."""


@command.command("list")
@options.task_paths
@options.domain
@options.language
@options.as_json
@options.store
@options.asynchronous
async def list_tasks(
    paths: tuple[Path, ...],
    domains: list[str],
    language: Language.ValueType | None,
    as_json: bool,
    store: str,
) -> None:
    """Check TASKS, which are files or folders, and list them."""
    tasks = task_sets.find_tasks(paths, domains, language)
    async with embedded_world() as world:
        listed = [
            {
                "id": task.key.id,
                "suite": task.key.suite,
                "language": _enums.label(Language, task.key.language),
                "domains": list(task.world.domains),
                "tools": len((await world.describe(task)).tools),
                "rubrics": len(task.criteria.rubric),
                "required_orders": len(task.criteria.required_state.records),
                "goal": task.user.goal,
            }
            for task in tasks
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
        ["Id", "Suite", "Language", "Goal", "Tools", "Rubrics"], rows, text_columns=4
    )


@command.command("shell")
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("task_id", metavar="ID")
@options.domain
@options.language
@click.option(
    "--json", "as_json", is_flag=True, help='Read {"tool", "arguments"} lines, and answer in JSON.'
)
@options.store
@options.asynchronous
async def shell(
    file: Path,
    task_id: str,
    domains: list[str],
    language: Language.ValueType | None,
    as_json: bool,
    store: str,
) -> None:
    """Call tools by hand in one task's world."""
    task, *others = select_tasks(task_sets.find_tasks([file], domains, language), [task_id])
    if others:
        raise InputError(
            f"{file} has several tasks with the id {task_id}: name a file or a --language"
        )
    async with embedded_world() as world:
        setting = await world.describe(task)
        with world.session(task, trial=0, seed=0) as session:
            await run_shell(task, setting, session, as_json=as_json)


@command.command("fetch")
@click.argument("sets", nargs=-1, metavar="[SET]...", type=click.Choice(task_sets.SETS))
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
    for file, count in task_sets.fetch(
        sets or task_sets.SETS, language, revision, output or task_sets.fetched_folder()
    ):
        fetched.append({"path": str(file), "tasks": count})
        if not as_json:
            say(f"{file}: {count} tasks")
    if as_json:
        print_json(fetched)
