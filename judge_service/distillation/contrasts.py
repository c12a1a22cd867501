"""Injecting faults into the evidence. The claim keeps its words, so style is no help."""

from collections.abc import Iterator
from random import Random

from judge_service.labels.marks import failing_places
from judge_service.local_models.encoder.facts import SwitchState
from judge_service.local_models.encoder.passages import Known, Passage, known_at
from judge_service.signals.llm.definition import Definition
from judge_service.signals.llm.places import places_in
from vitascope.v1.reference_pb2 import Reference

SIGNAL = "claim_support"
_OTHERWISE: dict[SwitchState, list[SwitchState]] = {
    "yes": ["no", "unknown"],
    "no": ["yes", "unknown"],
}


def with_contradicting_evidence(
    gold: Reference, definition: Definition, chance: Random
) -> Iterator[Passage]:
    """Yield each passing claim that names a yes-or-no field, with that field changed."""
    places = places_in(gold.trajectory, definition)
    answers = failing_places(gold, definition, places)
    passing = [place for place, fails in zip(places, answers, strict=True) if fails is False]
    for place, known in known_at(gold.trajectory, definition, passing):
        named = (fact.switch for fact in known.switches_in(place.text))
        if decided := [switch for switch in named if switch and switch.state in _OTHERWISE]:
            old = chance.choice(decided)
            new = old._replace(state=chance.choice(_OTHERWISE[old.state])).fact()
            facts = (new if fact.switch == old else fact for fact in known.facts)
            yield Known(facts, known.recent).passage(place.text)
