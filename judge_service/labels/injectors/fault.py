"""What the fault injectors share."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from judge_service.signals.llm.units import sentence_spans
from vitascope.v1.trajectory_pb2 import Step

_CHINESE = re.compile("[\u4e00-\u9fff]")


class Fault(NamedTuple):
    kind: str
    quote: str


class Phrases(NamedTuple):
    english: Sequence[str]
    chinese: Sequence[str]

    def like(self, text: str, generator: Random) -> str:
        return generator.choice(self.chinese if is_chinese(text) else self.english)


def is_chinese(text: str) -> bool:
    """Whether a text is mostly Chinese. English may name a Chinese shop."""
    return len(_CHINESE.findall(text)) > len(re.findall(r"\b[a-z]+ ", text)) * 2


def statements(step: Step) -> Iterator[tuple[int, str]]:
    """Each sentence that asks nothing, with where it starts."""
    for start, end in sentence_spans(step.text):
        if not re.search("[?？]", sentence := step.text[start:end]):
            yield start, sentence


def splice(step: Step, start: int, old: str, new: str) -> None:
    step.text = step.text[:start] + new + step.text[start + len(old) :]


def joined(*sentences: str) -> str:
    return ("" if is_chinese(sentences[-1]) else " ").join(sentences)
