"""`vitascope distill`."""

import json
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import anyio
import click

from judge_service.calibration.measurement import Answer
from judge_service.distillation.groups import compatible_groups
from judge_service.distillation.pipeline import (
    Distiller,
    is_begun,
    remove_checkpoints,
    require_both_answers,
)
from judge_service.distillation.settings import DEFAULTS
from judge_service.distillation.training_set import Recipe, TrainingSet
from judge_service.labels.cache import AnswerCache
from judge_service.labels.gold import read_gold_labels
from judge_service.labels.subjects import signals_of
from judge_service.local_models.manifest import Kind
from judge_service.progress import map_concurrently
from judge_service.signals.catalogue import is_built_in
from vitascope._core.errors import InputError, needing_extra
from vitascope._core.text import Json
from vitascope._formats.results.report_json import usage_json
from vitascope._io.documents import read_json
from vitascope._io.replacing import replacing
from vitascope._llm import ModelCatalog
from vitascope._workflows.outputs import require_writable
from vitascope.v1.diagnosis_pb2 import Signal
from vitascope.v1.judge_pb2 import SignalChoice
from vitascope.v1.reference_pb2 import Reference
from vitascope.v1.trajectory_pb2 import ModelChoice, Usage
from vitascope_cli import judging, options
from vitascope_cli.hosting.stack import connect
from vitascope_cli.options import access
from vitascope_cli.options import signals as signal_options
from vitascope_cli.options.access import Remote
from vitascope_cli.render.distillation import print_student, student_json
from vitascope_cli.render.stages import Stages
from vitascope_cli.render.terminal import print_json, say
from vitascope_cli.render.wording import dollars
from vitascope_cli.run_items import items_of

_REPORT = "report.json"
_ABOVE_ZERO = click.FloatRange(0, 1e6, min_open=True)


@click.command("distill")
@click.argument("runs", metavar="[RUN]...", nargs=-1)
@click.option(
    "--references",
    "files",
    multiple=True,
    type=options.FILE,
    help="Labelled items to learn from and to be measured by. May be repeated.",
)
@signal_options.signals
@judging.teacher_names
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="A new folder.",
)
@click.option(
    "--student", "kind", type=click.Choice(list(DEFAULTS)), default="encoder", show_default=True
)
@click.option("--base", metavar="NAME_OR_DIR", help="The model to start from.")
@click.option("--epochs", type=_ABOVE_ZERO)
@click.option("--batch-size", type=options.POSITIVE, metavar="N")
@click.option("--learning-rate", type=_ABOVE_ZERO)
@click.option("--max-length", type=click.IntRange(16), metavar="TOKENS")
@click.option("--max-steps", type=options.POSITIVE, metavar="N", help="In place of --epochs.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
@click.option(
    "--rewordings",
    type=click.IntRange(0, 10),
    default=1,
    show_default=True,
    help="Copies of each log with its last reply reworded.",
)
@click.option(
    "--too-easy",
    type=click.FloatRange(0, 1),
    default=0.95,
    show_default=True,
    metavar="CHANCE",
    help="Drop a log whose right answer the base is this sure of. 1 drops none.",
)
@click.option("--controls", is_flag=True, help="Also measure with swapped evidence, and with none.")
@options.models
@judging.max_concurrency
@options.as_json
@options.store
@access.server
@options.log_level
def command(
    runs: tuple[str, ...],
    files: tuple[Path, ...],
    choice: SignalChoice,
    teacher_names: tuple[str, ...],
    output: Path,
    kind: Kind,
    rewordings: int,
    too_easy: float,
    controls: bool,
    models: Path | None,
    max_concurrency: int,
    as_json: bool,
    store: str,
    server: Remote | None,
    **settings: Any,
) -> None:
    """Train a student on references, or on runs that teachers label. The same command resumes."""
    started = time.monotonic()
    if not (runs or files):
        raise InputError("name a run for the teachers to label, or give --references")
    if runs and not (teacher_names and choice.ListFields()):
        raise InputError("a run needs --signals, and three teachers (--teacher) to label it")
    given = [r for r in read_gold_labels(files) if r.HasField("fails") and r.signal]
    signals = signals_of(given, choice)
    groups = compatible_groups(signals)
    if not groups:
        raise InputError("these references have no settled answer on any signal")
    folders = [output] if len(groups) == 1 else [output / name for name in groups]
    _require_room(output, folders, store)
    with needing_extra("train", "distilling"):
        import_module(f"judge_service.distillation.{kind}_trainer")

    async def gather(cache: AnswerCache, stages: Stages) -> tuple[list[TrainingSet], Usage]:
        known, items = {gold.id for gold in given}, list(given)
        for run in runs:
            async with connect(store, server) as orchestrator:
                found = await items_of(orchestrator, run, signals)
            items += [item.gold for item in found if item.gold.id not in known]
        recipe = Recipe(None, rewordings, max_concurrency, stages)
        if not teacher_names:
            return [await recipe.build(group, items) for group in groups.values()], Usage()
        async with judging.teachers(models, teacher_names, cache) as teachers:
            recipe = replace(recipe, teachers=teachers)
            return [await recipe.build(group, items) for group in groups.values()], teachers.usage

    with judging.journal_beside(store) as cache, Stages().shown() as stages:
        sets, usage = anyio.run(gather, cache, stages)
        for data in sets:
            require_both_answers(data)
        chosen = replace(DEFAULTS[kind], **{k: v for k, v in settings.items() if v is not None})
        examine = partial(_examine, cache, stages)
        distiller = Distiller(kind, chosen, too_easy, controls, examine, stages)
        students = [_student(distiller, *pair) for pair in zip(sets, folders, strict=True)]
    seconds = time.monotonic() - started
    if as_json:
        return print_json({"students": students, "usage": usage_json(usage), "seconds": seconds})
    return _conclude(students, signals, usage, seconds)


def _require_room(output: Path, folders: Sequence[Path], store: str) -> None:
    require_writable(output / _REPORT, store)
    if all((folder / _REPORT).exists() for folder in folders):
        raise InputError(f"{output} holds a finished student; choose another --output")
    for folder in folders:
        if folder.exists() and any(folder.iterdir()) and not is_begun(folder):
            raise InputError(f"{folder} is not empty; choose another --output")


def _student(distiller: Distiller, data: TrainingSet, folder: Path) -> Json:
    if (folder / _REPORT).exists():  # One of several, and the command was stopped at a later one.
        return dict(read_json(folder / _REPORT))
    found = student_json(folder, distiller, data, distiller.distil(data, folder))
    with replacing(folder / _REPORT) as file:
        json.dump(found, file, ensure_ascii=False, indent=2)
    remove_checkpoints(folder)
    return found


async def _examine(
    cache: AnswerCache,
    stages: Stages,
    folder: Path,
    signals: Sequence[Signal],
    gold_labels: Sequence[Reference],
) -> list[Answer]:
    """The saved student is measured, as the judge service will run it."""
    catalog, model = ModelCatalog(), ModelChoice(name=f"local:{folder}")
    catalog.allow(model.name)
    choice = SignalChoice(definitions_json=[s.definition_json for s in signals], model=model)
    async with judging.evaluator(catalog, cache) as evaluator:
        prepared = {signal.id: signal for signal in await evaluator.signals(choice)}
        return await map_concurrently(
            gold_labels,
            lambda gold: evaluator.on_signal(prepared[gold.signal], gold),
            at_once=8,
            progress=stages,
            stage="Measuring the student",
        )


def _conclude(
    students: Sequence[Json], signals: Sequence[Signal], usage: Usage, seconds: float
) -> None:
    for student in students:
        print_student(student)
    named = {s.id: s.id if is_built_in(s) else f"YOUR_{s.id}.yaml" for s in signals}
    spent = f" The teachers cost {dollars(usage)}." if usage.requests else ""
    say(f"It took {seconds / 60:.1f} minutes.{spent} To use it:")
    for student in students:
        ids = ",".join(named[signal["id"]] for signal in student["signals"])
        say(f"  vitascope diagnose RUN --signals {ids} --evaluator-llm local:{student['folder']}")
