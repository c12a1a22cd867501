"""Grouping signals into requests, and writing each request's prompts."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from judge_service.signals.llm.definition import Definition, Evidence, parse_definition
from judge_service.signals.llm.evidence import EVERYTHING, transcript
from judge_service.signals.llm.units import steps_to_judge
from vitascope._core import enums
from vitascope._core.chunks import chunks
from vitascope._core.text import fingerprint
from vitascope._io.prompts import Prompts
from vitascope.v1.diagnosis_pb2 import JUDGE_INTERFACE_ATLAS, JudgeInterface, Signal
from vitascope.v1.trajectory_pb2 import LANGUAGE_ENGLISH, Language, Trajectory

PROMPTS = Prompts("judge_service.signals.llm")
# More would save little, and each would get less of the model's attention.
_MOST_IN_A_BATCH = 5


@dataclass(frozen=True)
class Asked:
    signal: Signal
    definition: Definition
    steps: list[int]


@dataclass(frozen=True)
class Batch:
    """Signals of one location, with the same model, interface and evidence."""

    asked: Sequence[Asked]
    language: Language.ValueType
    evidence: str

    @property
    def first(self) -> Signal:
        return self.asked[0].signal

    @cached_property
    def system_prompt(self) -> str:
        language = enums.label(Language, self.language)
        examples = {
            one.signal.id: [
                (example, transcript(example.trajectory(), one.definition.evidence))
                for example in one.definition.examples
                if example.language == language
            ]
            for one in self.asked
        }
        interface = enums.label(JudgeInterface, self.first.interface)
        return PROMPTS.render(
            "system", self.language, asked=self.asked, interface=interface, examples=examples
        )

    @cached_property
    def user_prompt(self) -> str:
        return PROMPTS.render(
            "conversation", self.language, asked=self.asked, evidence=self.evidence
        )

    def cache_keys(self) -> dict[str, str]:
        """Return each signal's cache key, which does not depend on the rest of its batch."""
        evidence = fingerprint(self.evidence, str(self.language))
        return {
            one.signal.id: one.signal.fingerprint + evidence + fingerprint(str(one.steps))
            for one in self.asked
        }


def batches(
    trajectory: Trajectory, signals: Sequence[Signal], alone: Collection[str] = ()
) -> Iterator[Batch]:
    """Group the signals that have steps to judge. Those in `alone` get a request each."""
    groups: dict[tuple[frozenset[Evidence], bytes, int, int, str], list[Asked]] = defaultdict(list)
    for signal in signals:
        definition = parse_definition(signal.definition_json)
        is_bound = signal.interface == JUDGE_INTERFACE_ATLAS
        shown = frozenset(definition.evidence) if is_bound else EVERYTHING
        if steps := steps_to_judge(trajectory, definition.unit, definition.after):
            model, apart = signal.model.SerializeToString(), signal.id * (signal.id in alone)
            group = shown, model, signal.interface, signal.location, apart
            groups[group].append(Asked(signal, definition, steps))
    language = trajectory.setting.language or LANGUAGE_ENGLISH
    for (shown, *_), asked in groups.items():
        evidence = transcript(trajectory, shown)
        yield from (Batch(some, language, evidence) for some in chunks(asked, _MOST_IN_A_BATCH))
