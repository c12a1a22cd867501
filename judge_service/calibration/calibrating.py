"""Measuring judges against gold labels, and certifying those that pass."""

import os
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, TypedDict, get_args

from pydantic import Field, PositiveInt

from judge_service.calibration.certification import Decision, certificate_of, decide
from judge_service.calibration.evaluator import Evaluator, open_evaluator
from judge_service.calibration.measurement import Answer, Measurement
from judge_service.calibration.results import SplitScores, split_scores
from judge_service.labels.arguments import (
    StrPath,
    Warn,
    log_warning,
    model_catalog,
    store_location,
    validated,
)
from judge_service.labels.cache import AnswerCache
from judge_service.labels.gold import RUBRIC, by_split, read_gold_labels, subject_of
from judge_service.labels.subjects import labelled_otherwise, require_unseen, signals_of
from judge_service.local_models.manifest import read_manifest
from judge_service.progress import OnProgress, map_concurrently, silent
from judge_service.signals.llm.definition import signal_choice
from vitascope._core import blocking, enums
from vitascope._core.errors import InputError
from vitascope._io.certificates import (
    DEFAULT_FOLDER,
    is_certified,
    read_certificates,
    withdraw_certificate,
    write_certificate,
)
from vitascope._llm import ModelCatalog
from vitascope._workflows.outputs import require_writable
from vitascope._workflows.settings import SamplingArgs, sampling_of
from vitascope.v1.diagnosis_pb2 import SIGNAL_KIND_MODEL, JudgeInterface, Signal
from vitascope.v1.judge_pb2 import JudgeConfig, SignalChoice
from vitascope.v1.reference_pb2 import SPLIT_EVALUATION, Reference, Split
from vitascope.v1.trajectory_pb2 import EvaluationType, ModelChoice

PromptVariant = Literal["direct", "static", "curated", "atlas"]
RubricMethod = Literal["trajectory", "trajectory_full_traj_rubric"]


class JudgeResult(TypedDict):
    """One way of judging one signal. It has a decision only if `evaluation` was measured."""

    signal: str
    model: str | None
    interface: str | None
    fingerprint: str
    decision: Decision | None
    reason: str | None
    certificate: str | None
    withdrawn: bool
    splits: dict[str, SplitScores]


class Calibration(TypedDict):
    tau: float
    decision: Decision | None
    """The worst over the signals. A signal has passed if any of its prompt variants has."""
    results: list[JudgeResult]


class _Candidate(NamedTuple):
    signal: Signal
    variant: str
    ask: Callable[[Reference], Awaitable[Answer]]


@validated
def calibrate(
    references: Sequence[StrPath],
    *,
    signals: Sequence[StrPath] = (),
    evaluator_llm: str | None = None,
    evaluator_llm_args: SamplingArgs = None,
    routes: Mapping[str, str] = {},
    interfaces: Sequence[Literal[PromptVariant, "all"]] = ("atlas",),
    evaluation_types: Sequence[RubricMethod] = ("trajectory",),
    splits: Sequence[Literal["training", "calibration", "evaluation"]] = (),
    tau: Annotated[float, Field(gt=0, le=1)] = 0.9,
    certificates: StrPath | None = None,
    models: StrPath | None = None,
    max_concurrency: PositiveInt = 8,
    store: StrPath | None = None,
    progress: OnProgress = silent,
    warn: Warn = log_warning,
) -> Calibration:
    """Measure a judge against gold label files, and certify it if its held-out F1 reaches `tau`.

    With no `signals`, it measures all that the files are about. The name `rubric` means the rubric
    judge. `routes` maps a signal to another judge than `evaluator_llm`. The default `splits` are
    calibration and evaluation. Answers are cached beside `store`, so none is paid for twice.
    """
    splits = splits or ("calibration", "evaluation")
    gold_labels = _settled(read_gold_labels(map(Path, references)), splits, warn)
    chosen, with_rubric = _subjects(signal_choice(signals), gold_labels, warn)
    folder = Path(certificates or os.environ.get("VITASCOPE_CERTIFICATES") or DEFAULT_FOLDER)
    require_writable(folder / "certificate.json", store := store_location(store))
    catalog = model_catalog(models)
    catalog.allow(evaluator_llm or "", *routes.values())
    sampling = None if evaluator_llm_args is None else sampling_of(evaluator_llm_args)
    choice = SignalChoice(
        ids=[signal.id for signal in chosen if not signal.definition_json],
        definitions_json=filter(None, (signal.definition_json for signal in chosen)),
        model=ModelChoice(name=evaluator_llm or "", sampling=sampling),
        routes={name: ModelChoice(name=model) for name, model in routes.items()},
        certificates=read_certificates(folder),
    )
    variants = get_args(PromptVariant) if "all" in interfaces else interfaces

    async def measure(candidate: _Candidate) -> JudgeResult:
        signal, variant, ask = candidate
        ours = [gold for gold in gold_labels if subject_of(gold) == signal.id]
        stage = f"{signal.id} {variant}"
        answers = await map_concurrently(ask, ours, max_concurrency, progress, stage)
        measured = {
            enums.label(Split, n): Measurement(signal, [a for a in answers if a.gold.split == n])
            for n in sorted({gold.split for gold in ours})
        }
        result = _result(candidate, measured)
        if "evaluation" in measured:
            _certify(result, measured["evaluation"], tau, folder, catalog)
        elif "evaluation" in splits:
            result["decision"], result["reason"] = "inconclusive", "nothing is held out for it"
        return result

    async def measure_all(cache: AnswerCache) -> list[JudgeResult]:
        async with open_evaluator(catalog, cache) as evaluator:
            gradings = evaluation_types if with_rubric else ()
            found = _candidates(evaluator, choice, variants if chosen else (), gradings)
            candidates = {c.signal.fingerprint + c.signal.id: c async for c in found}
            for candidate in candidates.values():
                _require_unseen(candidate.signal, gold_labels, catalog)
            return [await measure(candidate) for candidate in candidates.values()]

    with AnswerCache(store) as cache:
        results = sorted(blocking.run(measure_all, cache), key=lambda result: result["signal"])
    return {"tau": tau, "decision": _overall(results), "results": results}


def _settled(items: Sequence[Reference], splits: Sequence[str], warn: Warn) -> list[Reference]:
    if not (settled := [item for item in items if item.HasField("fails")]):
        raise InputError("no item has a settled answer yet; `vitascope labels import` adds them")
    if waiting := len(items) - len(settled):
        warn(f"Left out, since their labels are missing or in dispute: {waiting:,} items.")
    if not (chosen := [item for item in settled if enums.label(Split, item.split) in splits]):
        counts = ", ".join(f"{count} {name}" for name, count in by_split(settled).items())
        raise InputError(f"no gold label is in the splits to be measured; there are {counts}")
    return chosen


def _subjects(
    choice: SignalChoice, gold_labels: Sequence[Reference], warn: Warn
) -> tuple[list[Signal], bool]:
    """Return the signals to measure, and whether to measure the rubric judge."""
    subjects = set(map(subject_of, gold_labels))
    with_rubric = RUBRIC in subjects and (RUBRIC in choice.ids or not choice.ListFields())
    others = SignalChoice(
        ids=[name for name in choice.ids if name != RUBRIC],
        definitions_json=choice.definitions_json,
    )
    signals = signals_of(gold_labels, others) if others.ListFields() or not choice.ids else []
    kept = [signal for signal in signals if signal.id in subjects]
    if not (kept or with_rubric):
        raise InputError(f"these gold labels are only about {', '.join(sorted(subjects))}")
    if lacking := [signal.id for signal in signals if signal.id not in subjects]:
        warn(f"There are no gold labels for {', '.join(lacking)}.")
    for signal in (signal for signal in kept if labelled_otherwise(signal, gold_labels)):
        warn(f"The labellers had your own {signal.id}, and this measures the built-in one.")
    return kept, with_rubric


async def _candidates(
    evaluator: Evaluator, choice: SignalChoice, variants: Sequence[str], gradings: Sequence[str]
) -> AsyncIterator[_Candidate]:
    for variant in variants:
        choice.interface = enums.parse(JudgeInterface, variant)
        for signal in await evaluator.signals(choice):
            used = enums.label(JudgeInterface, signal.interface)
            yield _Candidate(signal, used, partial(evaluator.on_signal, signal))
    for grading in gradings:
        if not choice.model.name:
            raise InputError("the rubric judge is a model, so it needs --evaluator-llm")
        evaluation_type = enums.parse(EvaluationType, grading)
        config = JudgeConfig(evaluation_type=evaluation_type, model=choice.model)
        judge = await evaluator.rubric_judge(config)
        yield _Candidate(judge, grading, partial(evaluator.on_criterion, config, judge))


def _require_unseen(signal: Signal, items: Sequence[Reference], catalog: ModelCatalog) -> None:
    folder = signal.model.name and catalog.student_folder(catalog.entry(signal.model.name))
    held_out = [x for x in items if x.split == SPLIT_EVALUATION and subject_of(x) == signal.id]
    require_unseen(signal, held_out, set(read_manifest(folder).seen_groups if folder else ()))


def _result(candidate: _Candidate, measured: Mapping[str, Measurement]) -> JudgeResult:
    return {
        "signal": candidate.signal.id,
        "model": candidate.signal.model.name or None,
        "interface": candidate.variant or None,
        "fingerprint": candidate.signal.fingerprint,
        "decision": None,
        "reason": None,
        "certificate": None,
        "withdrawn": False,
        "splits": {split: split_scores(measurement) for split, measurement in measured.items()},
    }


def _certify(
    result: JudgeResult, held_out: Measurement, tau: float, folder: Path, catalog: ModelCatalog
) -> None:
    """Write or withdraw the judge's certificate, and record that in `result`."""
    signal = held_out.signal
    model = signal.model.name and catalog.entry(signal.model.name).provider_model
    result["decision"], result["reason"] = decide(held_out, tau, model)
    if result["decision"] == "pass" and signal.kind == SIGNAL_KIND_MODEL:
        result["certificate"] = str(write_certificate(folder, certificate_of(held_out, tau)))
        return
    # A certificate says only that its own threshold is reached.
    thresholds = (c.threshold for c in read_certificates(folder) if is_certified(signal, [c]))
    if any(decide(held_out, threshold, model)[0] == "fail" for threshold in thresholds):
        result["withdrawn"] = withdraw_certificate(folder, signal)


def _overall(results: Sequence[JudgeResult]) -> Decision | None:
    passed = {result["signal"] for result in results if result["decision"] == "pass"}
    others = {result["decision"] for result in results if result["signal"] not in passed}
    if "fail" in others:
        return "fail"
    return "inconclusive" if "inconclusive" in others else "pass" if passed else None
