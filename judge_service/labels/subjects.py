"""Matching gold labels to the signals that they measure."""

from collections.abc import Sequence

from judge_service.labels.gold import conversation_id
from judge_service.signals.catalogue import chosen_signals, is_built_in
from judge_service.signals.llm.definition import built_in_files, parse_definition
from judge_service.signals.rules import rule_signals
from vitascope._core.errors import InputError
from vitascope.v1.diagnosis_pb2 import Signal
from vitascope.v1.judge_pb2 import SignalChoice
from vitascope.v1.reference_pb2 import Reference


def signals_of(gold_labels: Sequence[Reference], choice: SignalChoice) -> list[Signal]:
    """Return the chosen signals, or else all that the gold labels are about."""
    if choice.ids or choice.definitions_json:
        return chosen_signals(choice)
    own = {r.signal: r.definition_json for r in gold_labels if r.definition_json}
    named = dict.fromkeys(r.signal for r in gold_labels if r.signal and r.signal not in own)
    if unknown := named.keys() - built_in_files() - {signal.id for signal in rule_signals()}:
        raise InputError(f"{min(unknown)} is no built-in signal; give its file with --signals")
    return chosen_signals(SignalChoice(ids=named, definitions_json=own.values()))


def labelled_otherwise(signal: Signal, gold_labels: Sequence[Reference]) -> bool:
    """Whether labellers were given a definition of the user's own, and `signal` is the built-in."""
    return is_built_in(signal) and any(
        r.definition_json for r in gold_labels if r.signal == signal.id
    )


def require_unseen(signal: Signal, held_out: Sequence[Reference], seen_groups: set[str]) -> None:
    """Refuse held-out items that the judge has seen, in its prompt or in training."""
    if overlap := seen_groups & {gold.group for gold in held_out}:
        raise InputError(
            f"{signal.model.name} was trained on {len(overlap)} of the held-out tasks or queries, "
            f"such as {min(overlap)!r}, so they cannot measure it"
        )
    examples = parse_definition(signal.definition_json).examples if signal.definition_json else []
    shown = {conversation_id(example.trajectory()) for example in examples}
    for gold in held_out:
        if conversation_id(gold.trajectory) in shown:
            raise InputError(
                f"the held-out item {gold.source or gold.id} is an example in the "
                f"definition of {signal.id}, so it cannot measure that"
            )
