"""Looking up the signals that a caller has chosen, and giving each its judge."""

from functools import cache

from judge_service.signals.custom_rules import CustomRules
from judge_service.signals.llm.batches import PROMPTS
from judge_service.signals.llm.definition import built_in_files, parse_definition, read_definition
from judge_service.signals.llm.judging import ChatJudge, Judge, JudgePool
from judge_service.signals.llm.verdicts import verdict_schema
from judge_service.signals.rules import built_in_rules
from vitascope._core.errors import InputError, PreconditionError, unknown_name
from vitascope._core.usage import add_usage
from vitascope._io.certificates import is_certified
from vitascope._llm import ChatModel, ModelError
from vitascope.v1 import diagnosis_pb2 as pb
from vitascope.v1.judge_pb2 import PrepareSignalsRequest, PrepareSignalsResponse, SignalChoice
from vitascope.v1.trajectory_pb2 import LANGUAGE_ENGLISH, Usage


def chosen_signals(choice: SignalChoice, custom: CustomRules | None = None) -> list[pb.Signal]:
    """Look up the chosen signals. A caller's definition replaces a built-in one with its id."""
    built_in, models = built_in_rules(), built_in_files()
    rules = {**built_in, **(custom or {})}
    groups = {"rules": [*built_in], "models": [*models], "all": [*built_in, *models]}
    named = groups | ({"custom": [*custom]} if custom else {})
    chosen: dict[str, pb.Signal] = {}
    for name in (name for given in choice.ids for name in named.get(given, [given])):
        if name not in rules and name not in models:
            unknown = unknown_name("signal", name, [*named, *rules, *models])
            raise InputError(f"{unknown} (a rule of your own is known once its file is loaded)")
        chosen[name] = rules[name].signal if name in rules else _built_in(name)
    own = [parse_definition(text).signal() for text in choice.definitions_json]
    for signal in own:
        if signal.id in rules or signal.id in groups:
            raise InputError(f"a model signal cannot be called {signal.id}: that name is taken")
        if [other.id for other in own].count(signal.id) > 1:
            raise InputError(f"two signal files have the id {signal.id}")
    return [*(chosen | {signal.id: signal for signal in own}).values()]


def is_built_in(signal: pb.Signal) -> bool:
    """Whether the signal is a rule, or a built-in model signal that has not been edited."""
    known = _built_in(signal.id).definition_json if signal.id in built_in_files() else ""
    return signal.definition_json == known


async def prepare(
    judges: JudgePool, custom: CustomRules, request: PrepareSignalsRequest
) -> PrepareSignalsResponse:
    """Give the chosen signals their judges, fingerprints, rubrics and calibration status."""
    choice = request.choice
    response = PrepareSignalsResponse(signals=chosen_signals(choice, custom))
    judged = [signal for signal in response.signals if signal.kind == pb.SIGNAL_KIND_MODEL]
    if unused := choice.routes.keys() - {signal.id for signal in judged}:
        raise InputError(f"{min(unused)} has a route, and is not among the chosen model signals")
    certified = [certificate.signal for certificate in choice.certificates]
    rubrics = {signal.fingerprint: signal.rubric for signal in (*request.earlier, *certified)}
    probed = set()
    for signal in judged:
        judge = await _assign(judges, signal, choice)
        model = judge.model if isinstance(judge, ChatJudge) else None
        if request.probe and model and model.name not in probed:
            probed.add(model.name)
            is_constrained = signal.interface == pb.JUDGE_INTERFACE_ATLAS
            schema = verdict_schema(["ok"]) if is_constrained else None
            usage, sent = await model.probe("judge", schema=schema)
            add_usage(response.usage, usage)
            sent.role = "signals"
            response.sent.append(sent)
        if signal.interface == pb.JUDGE_INTERFACE_STATIC and model:
            signal.rubric = rubrics.get(signal.fingerprint, "")
            if request.probe and not signal.rubric:
                signal.rubric = await _rubric(model, signal, response.usage)
        signal.calibrated = is_certified(signal, choice.certificates)
    return response


async def _assign(judges: JudgePool, signal: pb.Signal, choice: SignalChoice) -> Judge:
    signal.model.CopyFrom(choice.routes.get(signal.id, choice.model))
    if not signal.model.name:
        raise InputError(f"{signal.id} is judged by a model, so it needs --evaluator-llm")
    judge = await judges.get(signal.model)
    signal.interface = choice.interface
    judge.accept(signal)
    signal.fingerprint = judge.fingerprint_of(signal)
    return judge


async def _rubric(model: ChatModel, signal: pb.Signal, usage: Usage) -> str:
    definition = parse_definition(signal.definition_json)
    prompt = PROMPTS.render("rubric", LANGUAGE_ENGLISH, definition=definition)
    try:
        reply = await model.complete([{"role": "user", "content": prompt}], usage, seed=0)
    except ModelError as error:
        raise PreconditionError(f"no rubric for {signal.id}: the judge's {error}") from None
    if not reply.text:
        raise PreconditionError(f"no rubric for {signal.id}: the judge's reply was empty")
    return reply.text


@cache
def _built_in(name: str) -> pb.Signal:
    return read_definition(built_in_files()[name]).signal()
