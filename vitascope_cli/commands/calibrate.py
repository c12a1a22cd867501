"""`vitascope calibrate`."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import anyio
import click

from judge_service.calibration.certification import certificate_of, decide
from judge_service.calibration.evaluator import Evaluator
from judge_service.calibration.measurement import Answer, Measurement
from judge_service.labels.cache import AnswerCache
from judge_service.labels.gold import RUBRIC, read_gold_labels, subject_of
from judge_service.labels.sheets.summary import by_split
from judge_service.labels.subjects import labelled_otherwise, require_unseen, signals_of
from judge_service.local_models.manifest import read_manifest
from judge_service.progress import map_concurrently
from vitascope._core import enums
from vitascope._core.errors import InputError
from vitascope._core.text import Json
from vitascope._io.certificates import (
    is_certified,
    read_certificates,
    withdraw_certificate,
    write_certificate,
)
from vitascope._llm import ModelCatalog
from vitascope._workflows.outputs import require_writable
from vitascope.v1.diagnosis_pb2 import SIGNAL_KIND_MODEL, JudgeInterface, Signal
from vitascope.v1.judge_pb2 import JudgeConfig, SignalChoice
from vitascope.v1.reference_pb2 import SPLIT_CALIBRATION, SPLIT_EVALUATION, Reference, Split
from vitascope.v1.trajectory_pb2 import EvaluationType, ModelChoice, Sampling
from vitascope_cli import exit_status, judging, options
from vitascope_cli.options import signals as signal_options
from vitascope_cli.render.calibration import calibration_json, print_calibration
from vitascope_cli.render.stages import Stages
from vitascope_cli.render.terminal import note, print_json

_INTERFACES = [enums.label(JudgeInterface, value) for value in JudgeInterface.values() if value]
_WITH_A_RUBRIC = ["trajectory", "trajectory_full_traj_rubric"]


@dataclass(frozen=True)
class _Candidate:
    """One way of judging one signal, or rubrics."""

    signal: Signal
    method: str
    ask: Callable[[Reference], Awaitable[Answer]]


@click.command("calibrate")
@click.argument("files", metavar="REFERENCES...", type=options.FILE, nargs=-1, required=True)
@signal_options.signals
@options.models
@options.model("evaluator", "The judge to measure.")
@signal_options.routes
@click.option(
    "--interface",
    "interfaces",
    multiple=True,
    type=click.Choice([*_INTERFACES, "all"]),
    default=["atlas"],
    help="For signals. May be repeated.  [default: atlas]",
)
@click.option(
    "--evaluation-type",
    "evaluation_types",
    multiple=True,
    type=click.Choice(_WITH_A_RUBRIC),
    default=["trajectory"],
    help="For the rubric judge. May be repeated.  [default: trajectory]",
)
@click.option(
    "--split",
    "splits",
    multiple=True,
    type=options.EnumChoice(Split),
    help="May be repeated. Only `evaluation` certifies.  [default: calibration and evaluation]",
)
@click.option(
    "--tau",
    type=click.FloatRange(0, 1, min_open=True),
    default=0.9,
    show_default=True,
    help="The F1 that earns a certificate.",
)
@options.certificates
@judging.max_concurrency
@options.as_json
@options.store
@options.log_level
def command(
    files: tuple[Path, ...],
    choice: SignalChoice,
    models: Path | None,
    evaluator_llm: str | None,
    evaluator_llm_args: Sampling | None,
    routes: dict[str, str],
    interfaces: tuple[str, ...],
    evaluation_types: tuple[str, ...],
    splits: tuple[Split.ValueType, ...],
    tau: float,
    certificates: Path,
    max_concurrency: int,
    as_json: bool,
    store: str,
) -> int:
    """Measure a judge against references, and certify it if it passes on the held-out ones.

    With no --signals, everything that the references are about is measured, the rubric judge too.
    `--signals rubric` measures that alone.
    """
    splits = tuple(sorted(set(splits))) or (SPLIT_CALIBRATION, SPLIT_EVALUATION)
    gold_labels = _settled(read_gold_labels(files), splits)
    signals, with_rubric = _subjects(choice, gold_labels)
    require_writable(certificates / "certificate.json", store)
    catalog = ModelCatalog(models)
    catalog.allow(evaluator_llm or "", *routes.values())
    choice = SignalChoice(
        ids=[signal.id for signal in signals if not signal.definition_json],
        definitions_json=filter(None, (signal.definition_json for signal in signals)),
        model=ModelChoice(name=evaluator_llm or "", sampling=evaluator_llm_args),
        routes={name: ModelChoice(name=model) for name, model in routes.items()},
        certificates=read_certificates(certificates),
    )

    async def calibrate(cache: AnswerCache, stages: Stages) -> list[Json]:
        results = []
        async with judging.evaluator(catalog, cache) as evaluator:
            methods = _INTERFACES if "all" in interfaces else interfaces
            found = _candidates(evaluator, choice, methods, evaluation_types if with_rubric else ())
            candidates = {c.signal.fingerprint + c.signal.id: c async for c in found}
            for candidate in candidates.values():
                _require_unseen(candidate.signal, gold_labels, catalog)
            for candidate in candidates.values():
                measured = await _measure(candidate, gold_labels, max_concurrency, stages)
                results.append(result := calibration_json(candidate.method, measured))
                if SPLIT_EVALUATION in measured:
                    result |= _certify(measured[SPLIT_EVALUATION], tau, certificates, catalog)
                elif SPLIT_EVALUATION in splits:
                    result |= {"decision": "inconclusive", "reason": "nothing is held out for it"}
        return results

    with judging.journal_beside(store) as cache, Stages().shown() as stages:
        results = anyio.run(calibrate, cache, stages)
    results.sort(key=lambda result: result["signal"])
    if as_json:
        print_json({"tau": tau, "results": results})
    else:
        print_calibration(results)
    return _status(results)


def _settled(gold_labels: Sequence[Reference], splits: Sequence[int]) -> list[Reference]:
    settled = [gold for gold in gold_labels if gold.HasField("fails")]
    if not settled:
        raise InputError(
            "no reference has a settled answer yet; `vitascope labels import` adds them"
        )
    if waiting := len(gold_labels) - len(settled):
        note(f"Left out, since their labels are missing or in dispute: {waiting:,} items.")
    if not (chosen := [gold for gold in settled if gold.split in splits]):
        counts = ", ".join(f"{count} {name}" for name, count in by_split(settled).items())
        raise InputError(f"no reference is in the splits to be measured; there are {counts}")
    return chosen


def _subjects(choice: SignalChoice, gold_labels: Sequence[Reference]) -> tuple[list[Signal], bool]:
    """The signals to measure, and whether to measure the rubric judge."""
    subjects = set(map(subject_of, gold_labels))
    with_rubric = RUBRIC in subjects and (RUBRIC in choice.ids or not choice.ListFields())
    others = SignalChoice(
        ids=[name for name in choice.ids if name != RUBRIC],
        definitions_json=choice.definitions_json,
    )
    signals = signals_of(gold_labels, others) if others.ListFields() or not choice.ids else []
    kept = [signal for signal in signals if signal.id in subjects]
    if not (kept or with_rubric):
        raise InputError(f"these references are only about {', '.join(sorted(subjects))}")
    if lacking := [signal.id for signal in signals if signal.id not in subjects]:
        note(f"There are no references for {', '.join(lacking)}.")
    for signal in (signal for signal in kept if labelled_otherwise(signal, gold_labels)):
        note(f"The labellers had your own {signal.id}, and this measures the built-in one.")
    return kept, with_rubric


async def _candidates(
    evaluator: Evaluator, choice: SignalChoice, interfaces: Sequence[str], gradings: Sequence[str]
) -> AsyncIterator[_Candidate]:
    for interface in interfaces if choice.ids or choice.definitions_json else ():
        choice.interface = enums.parse(JudgeInterface, interface)
        for signal in await evaluator.signals(choice):
            method = enums.label(JudgeInterface, signal.interface)
            yield _Candidate(signal, method, partial(evaluator.on_signal, signal))
    for grading in gradings:
        if not choice.model.name:
            raise InputError("the rubric judge is a model, so it needs --evaluator-llm")
        evaluation_type = enums.parse(EvaluationType, grading)
        config = JudgeConfig(evaluation_type=evaluation_type, model=choice.model)
        judge = await evaluator.rubric_judge(config)
        yield _Candidate(judge, grading, partial(evaluator.on_criterion, config, judge))


def _require_unseen(
    signal: Signal, gold_labels: Sequence[Reference], catalog: ModelCatalog
) -> None:
    folder = signal.model.name and catalog.student_folder(catalog.entry(signal.model.name))
    held_out = [
        r for r in gold_labels if r.split == SPLIT_EVALUATION and subject_of(r) == signal.id
    ]
    require_unseen(signal, held_out, set(read_manifest(folder).seen_groups if folder else ()))


async def _measure(
    candidate: _Candidate, gold_labels: Sequence[Reference], at_once: int, stages: Stages
) -> dict[Split.ValueType, Measurement]:
    signal = candidate.signal
    ours = [gold for gold in gold_labels if subject_of(gold) == signal.id]
    stage = f"{signal.id} {candidate.method}"
    answers = await map_concurrently(
        ours, candidate.ask, at_once=at_once, progress=stages, stage=stage
    )
    return {
        split: Measurement(signal, [one for one in answers if one.gold.split == split])
        for split in sorted({gold.split for gold in ours})
    }


def _certify(held_out: Measurement, tau: float, folder: Path, catalog: ModelCatalog) -> Json:
    signal = held_out.signal
    model = signal.model.name and catalog.entry(signal.model.name).provider_model
    decision, reason = decide(held_out, tau, model)
    verdict: Json = {"decision": decision, "reason": reason}
    if decision == "pass" and signal.kind == SIGNAL_KIND_MODEL:
        return verdict | {
            "certificate": str(write_certificate(folder, certificate_of(held_out, tau)))
        }
    # A certificate says only that its own threshold is reached.
    held = (c.threshold for c in read_certificates(folder) if is_certified(signal, [c]))
    if any(decide(held_out, threshold, model).outcome == "fail" for threshold in held):
        verdict["withdrawn"] = withdraw_certificate(folder, signal)
    return verdict


def _status(results: Sequence[Json]) -> int:
    """A signal has passed if any of its interfaces has."""
    passed = {result["signal"] for result in results if result["decision"] == "pass"}
    others = {result["decision"] for result in results if result["signal"] not in passed}
    if "fail" in others:
        return exit_status.CHECK_FAILED
    return exit_status.INCOMPLETE if "inconclusive" in others else exit_status.DONE
