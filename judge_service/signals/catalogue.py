"""The signals that there are, and completing those that a caller has chosen."""

from collections.abc import Iterable, Sequence
from functools import cache

from judge_service.signals.model.batches import PROMPTS
from judge_service.signals.model.definition import built_in_files, parse_definition, read_definition
from judge_service.signals.model.verdicts import verdict_schema
from judge_service.signals.rules import rule_signals
from vitascope._errors import InputError, PreconditionError, unknown_name
from vitascope._llm import ChatModel, ModelError, ModelPool
from vitascope._text import fingerprint
from vitascope._usage import add_usage
from vitascope.v1 import diagnosis_pb2 as pb
from vitascope.v1.judge_pb2 import PrepareSignalsRequest, PrepareSignalsResponse, SignalChoice
from vitascope.v1.trajectory_pb2 import LANGUAGE_ENGLISH, Usage


def chosen_signals(choice: SignalChoice) -> list[pb.Signal]:
    """A caller's own definition takes the place of a built-in one with its id."""
    rules = {signal.id: signal for signal in rule_signals()}
    groups = {"rules": [*rules], "models": [*built_in_files()], "all": [*rules, *built_in_files()]}
    chosen: dict[str, pb.Signal] = {}
    for name in (name for given in choice.ids for name in groups.get(given, [given])):
        if name not in groups["all"]:
            raise InputError(unknown_name("signal", name, [*groups, *groups["all"]]))
        chosen[name] = rules.get(name) or _built_in(name)
    own = [parse_definition(text).signal() for text in choice.definitions_json]
    for signal in own:
        if signal.id in rules or signal.id in groups:
            raise InputError(f"a model signal cannot be called {signal.id}: that name is taken")
        if [other.id for other in own].count(signal.id) > 1:
            raise InputError(f"two signal files have the id {signal.id}")
    return [*(chosen | {signal.id: signal for signal in own}).values()]


async def prepare(models: ModelPool, request: PrepareSignalsRequest) -> PrepareSignalsResponse:
    choice = request.choice
    response = PrepareSignalsResponse(signals=chosen_signals(choice))
    if not (judged := [s for s in response.signals if s.kind == pb.SIGNAL_KIND_MODEL]):
        return response
    if not choice.model.name:
        raise InputError(f"{judged[0].id} is judged by a model, so it needs --evaluator-llm")
    model = await models.get(choice.model)
    for signal in judged:
        signal.model.CopyFrom(choice.model)
        signal.interface = choice.interface or pb.JUDGE_INTERFACE_ATLAS
        signal.fingerprint = fingerprint_of(signal, model)
    if request.probe:
        schema = verdict_schema(["ok"]) if judged[0].interface == pb.JUDGE_INTERFACE_ATLAS else None
        add_usage(response.usage, await model.probe("judge", schema=schema))
        await _add_rubrics(model, judged, request.earlier, response.usage)
    return response


def fingerprint_of(signal: pb.Signal, model: ChatModel) -> str:
    return fingerprint(
        signal.definition_json, str(signal.interface), PROMPTS.fingerprint, model.fingerprint
    )


async def _add_rubrics(
    model: ChatModel, signals: Iterable[pb.Signal], earlier: Sequence[pb.Signal], usage: Usage
) -> None:
    written = {signal.fingerprint: signal.rubric for signal in earlier}
    for signal in signals:
        if signal.interface == pb.JUDGE_INTERFACE_STATIC:
            signal.rubric = written.get(signal.fingerprint) or await _rubric(model, signal, usage)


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
