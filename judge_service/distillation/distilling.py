"""Distilling small judges from gold labels, and from runs that teacher models label."""

import json
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, TypedDict, cast

from pydantic import Field, PositiveInt

from judge_service.distillation import pipeline
from judge_service.distillation.groups import compatible_groups
from judge_service.distillation.results import Student, student_result
from judge_service.distillation.settings import DEFAULTS
from judge_service.distillation.training_set import Builder, TrainingSet
from judge_service.labels.arguments import StrPath, model_catalog, store_location, validated
from judge_service.labels.cache import AnswerCache
from judge_service.labels.gold import read_gold_labels
from judge_service.labels.run_items import items_of
from judge_service.labels.subjects import signals_of
from judge_service.labels.teachers import open_teachers
from judge_service.local_models.manifest import Kind
from judge_service.progress import OnProgress, silent
from judge_service.signals.llm.definition import signal_choice
from vitascope._core import blocking
from vitascope._core.errors import InputError, needing_extra
from vitascope._core.text import Json
from vitascope._formats.results.report_json import usage_json
from vitascope._io.documents import read_json
from vitascope._io.replacing import replacing
from vitascope._workflows.outputs import require_writable
from vitascope.client import Client
from vitascope.v1.trajectory_pb2 import Usage

_REPORT = "report.json"
_AboveZero = Annotated[float, Field(gt=0, le=1e6)]


class Distillation(TypedDict):
    students: list[Student]
    usage: Json
    """What the teachers were paid in this call."""
    seconds: float


@validated
def distill(
    client: Client | None = None,
    runs: Sequence[str] = (),
    *,
    output: StrPath,
    references: Sequence[StrPath] = (),
    signals: Sequence[StrPath] = (),
    teachers: Sequence[str] = (),
    student: Kind = "encoder",
    base: StrPath | None = None,
    epochs: _AboveZero | None = None,
    batch_size: PositiveInt | None = None,
    learning_rate: _AboveZero | None = None,
    max_length: Annotated[int, Field(ge=16)] | None = None,
    max_steps: PositiveInt | None = None,
    seed: Annotated[int, Field(ge=0, le=2**31)] = 0,
    rewordings: Annotated[int, Field(ge=0, le=10)] = 1,
    too_easy: Annotated[float, Field(ge=0, le=1)] = 0.95,
    controls: bool = False,
    models: StrPath | None = None,
    max_concurrency: PositiveInt = 8,
    store: StrPath | None = None,
    progress: OnProgress = silent,
) -> Distillation:
    """Train a student in the folder `output`, and measure it on held-out gold labels.

    It learns from gold label files (`references`), and from `runs` that three or more `teachers`
    label. Only runs need a `client`. Signals that cannot share a student get a subfolder each.
    Answers are cached beside the client's store, or else beside `store`. Ctrl-C saves a checkpoint
    before it raises, and the same call resumes.
    """
    started, store = time.monotonic(), store_location(client.aio.store if client else store)
    if runs and not client:
        raise InputError("reading a run needs a client, which `vitascope.open` gives")
    if not (runs or references):
        raise InputError("name a run for the teachers to label, or give --references")
    if runs and not (teachers and signals):
        raise InputError("a run needs --signals, and three teachers (--teacher) to label it")
    given = [x for x in read_gold_labels(map(Path, references)) if x.HasField("fails") and x.signal]
    chosen = signals_of(given, signal_choice(signals))
    if not (groups := compatible_groups(chosen)):
        raise InputError("these gold labels have no settled answer on any signal")
    output = Path(output)
    folders = [output] if len(groups) == 1 else [output / name for name in groups]
    _require_room(output, folders, store)
    with needing_extra("train", "distilling"):
        trainer = pipeline.trainer_for(student)
    changes: dict[str, Any] = {
        "base": base and str(base),
        "epochs": epochs,
        "batch_size": batch_size,
        "learning_rate": learning_rate,
        "max_length": max_length,
        "max_steps": max_steps,
        "seed": seed,
    }
    settings = replace(DEFAULTS[student], **{k: v for k, v in changes.items() if v is not None})

    async def gather(cache: AnswerCache) -> tuple[list[TrainingSet], Usage]:
        known, items = {gold.id for gold in given}, list(given)
        for run in runs:
            assert client
            found = await items_of(client.aio.rpc, run, chosen)
            items += [item.gold for item in found if item.gold.id not in known]
        builder = Builder(None, rewordings, max_concurrency, progress)
        if not teachers:
            return [await builder.build(group, items) for group in groups.values()], Usage()
        async with open_teachers(model_catalog(models, client), teachers, cache) as panel:
            builder = replace(builder, teachers=panel)
            return [await builder.build(group, items) for group in groups.values()], panel.usage

    with AnswerCache(store) as cache:
        sets, usage = blocking.run(gather, cache)
        for data in sets:
            pipeline.require_both_answers(data)
        distiller = pipeline.Distiller(
            student, trainer, settings, too_easy, controls, cache, progress
        )
        students = [_student(distiller, *pair) for pair in zip(sets, folders, strict=True)]
    return {"students": students, "usage": usage_json(usage), "seconds": time.monotonic() - started}


def _require_room(output: Path, folders: Sequence[Path], store: str) -> None:
    require_writable(output / _REPORT, store)
    if all((folder / _REPORT).exists() for folder in folders):
        raise InputError(f"{output} holds a finished student; choose another --output")
    for folder in folders:
        if folder.exists() and any(folder.iterdir()) and not pipeline.is_begun(folder):
            raise InputError(f"{folder} is not empty; choose another --output")


def _student(distiller: pipeline.Distiller, data: TrainingSet, folder: Path) -> Student:
    if (folder / _REPORT).exists():  # An earlier call finished this one, and stopped at another.
        return cast(Student, read_json(folder / _REPORT))
    result = student_result(folder, distiller, data, distiller.distil(data, folder))
    with replacing(folder / _REPORT) as file:
        json.dump(result, file, ensure_ascii=False, indent=2)
    pipeline.remove_checkpoints(folder)
    return result
