"""What the commands that question judges share: the journal, the judge service and teachers."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import aclosing, asynccontextmanager, closing, contextmanager
from pathlib import Path

import click

from judge_service.calibration.evaluator import Evaluator
from judge_service.labels.cache import AnswerCache
from judge_service.labels.teachers import Teachers
from orchestrator.clients.judge import JudgeClient
from vitascope._core.usage import add_usage
from vitascope._grpc.rpc import open_channel
from vitascope._io.store_location import parse_location
from vitascope._llm import ModelCatalog, ModelPool
from vitascope.v1.trajectory_pb2 import ModelChoice, Usage
from vitascope_cli import options
from vitascope_cli.hosting.stack import Startup, hosting
from vitascope_cli.render.terminal import note

teacher_names = click.option(
    "--teacher",
    "teacher_names",
    multiple=True,
    metavar="MODEL",
    help="A model that labels the logs. Give three or more.",
)
max_concurrency = click.option(
    "--max-concurrency", type=options.POSITIVE, default=8, show_default=True, help="Items at once."
)


@contextmanager
def journal_beside(store: str) -> Iterator[AnswerCache]:
    location = parse_location(store)
    folder = location.parent if isinstance(location, Path) else Path(".vitascope")
    with closing(AnswerCache(folder / "answers.db")) as cache:
        try:
            yield cache
        except KeyboardInterrupt:
            note("Stopped. What is done is kept, and the same command goes on from there.")
            raise


@asynccontextmanager
async def evaluator(catalog: ModelCatalog, cache: AnswerCache) -> AsyncIterator[Evaluator]:
    async with (
        hosting(["judge"], startup=Startup(catalog)) as address,
        open_channel(address) as channel,
    ):
        yield Evaluator(JudgeClient(channel), cache)


@asynccontextmanager
async def teachers(
    models: Path | None, names: Sequence[str], cache: AnswerCache
) -> AsyncIterator[Teachers]:
    """Each is tried first, so that a wrong key costs nothing at the others."""
    catalog = ModelCatalog(models)
    names = [name.strip() for given in names for name in given.split(",") if name.strip()]
    catalog.allow(*names)
    async with aclosing(ModelPool(catalog)) as pool:
        chosen = [await pool.get(ModelChoice(name=name)) for name in names]
        panel = Teachers(chosen, cache, Usage())
        for model in chosen:
            add_usage(panel.usage, (await model.probe("teacher")).usage)
        yield panel
