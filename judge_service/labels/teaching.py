"""Having teacher models label a run's conversations."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import TypedDict

from pydantic import PositiveInt

from judge_service.labels.arguments import StrPath, model_catalog, store_location, validated
from judge_service.labels.cache import AnswerCache
from judge_service.labels.gold import write_gold_labels
from judge_service.labels.run_items import items_of
from judge_service.labels.sampling import draw
from judge_service.labels.teachers import labelled, open_teachers
from judge_service.progress import OnProgress, map_concurrently, silent
from judge_service.signals.catalogue import chosen_signals
from judge_service.signals.llm.definition import signal_choice
from vitascope._core import blocking
from vitascope._core.errors import InputError
from vitascope._core.text import Json
from vitascope._formats.results.report_json import usage_json
from vitascope._workflows.outputs import require_writable
from vitascope.client import Client
from vitascope.v1.diagnosis_pb2 import SIGNAL_KIND_MODEL
from vitascope.v1.reference_pb2 import Reference
from vitascope.v1.trajectory_pb2 import Usage


class TaughtLabels(TypedDict):
    references: str | None
    """The file that was written. There is none if the teachers agreed on nothing."""
    items: int
    failing: int
    passing: int
    disagreed: int
    unreadable: int
    usage: Json


@validated
def teach_labels(
    client: Client,
    run: str,
    *,
    output: StrPath,
    signals: Sequence[StrPath],
    teachers: Sequence[str],
    size: PositiveInt | None = None,
    seed: int = 0,
    models: StrPath | None = None,
    max_concurrency: PositiveInt = 8,
    progress: OnProgress = silent,
) -> TaughtLabels:
    """Have three or more models label a run, and write the items that they all agree on.

    `size` limits the items for each signal. Answers are cached beside the store, so a call that
    was stopped can be repeated without paying for them again.
    """
    chosen = {signal.id: signal for signal in chosen_signals(signal_choice(signals))}
    if not chosen or any(signal.kind != SIGNAL_KIND_MODEL for signal in chosen.values()):
        raise InputError("--signals should name the model signals that the teachers are to judge")
    require_writable(output := Path(output), client.aio.store)
    if output.is_file():
        raise InputError(f"{output} exists, and may hold labels; choose another --output")

    async def ask(cache: AnswerCache) -> tuple[list[Reference], Usage]:
        found = await items_of(client.aio.rpc, run, list(chosen.values()))
        sample = _sample([item.gold for item in found], size, seed)
        async with open_teachers(model_catalog(models, client), teachers, cache) as panel:

            async def label(item: Reference) -> Reference:
                votes = await panel.poll(chosen[item.signal], item)
                return labelled(item, votes, needed=len(teachers))

            stage = "Asking the teachers"
            done = await map_concurrently(label, sample, max_concurrency, progress, stage)
        return done, panel.usage

    with AnswerCache(store_location(client.aio.store)) as cache:
        items, usage = blocking.run(ask, cache)
    if agreed := [item for item in items if item.HasField("fails")]:
        write_gold_labels(output, agreed)
    failing = sum(item.fails for item in agreed)
    was_read = Counter(len(x.labels) == len(teachers) for x in items if not x.HasField("fails"))
    return {
        "references": str(output) if agreed else None,
        "items": len(items),
        "failing": failing,
        "passing": len(agreed) - failing,
        "disagreed": was_read[True],
        "unreadable": was_read[False],
        "usage": usage_json(usage),
    }


def _sample(items: list[Reference], size: int | None, seed: int) -> list[Reference]:
    chance, names = Random(seed), sorted({item.signal for item in items})
    pools = [[item for item in items if item.signal == name] for name in names]
    return [item for pool in pools for item in draw({"unjudged": pool}, size or len(pool), chance)]
