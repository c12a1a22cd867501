"""The questions about free language that checks and rule signals put to the judge's model."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from judge_service.grading.language.claims import add_overlooked, false_successes, plain_claims
from judge_service.grading.language.final_claim import from_model_claims, from_plain_claims
from vitascope._core.text import fingerprint
from vitascope._trajectory.evidence import Call, Evidence
from vitascope.v1 import trajectory_pb2 as pb


class Question(NamedTuple):
    kind: str
    """A branch of the prompt `question`."""
    step: int | None = None
    subject: str = ""

    @property
    def id(self) -> str:
        step = "" if self.step is None else f"_{self.step}"
        return self.kind + step + (f"_{fingerprint(self.subject)[:4]}" if self.subject else "")


def agreed(write: Call) -> Question:
    return Question("agreed", write.step.index)


def wanted(write: Call) -> Question:
    """Ask whether the user wanted the write. Unlike with `agreed`, their request may be enough."""
    return Question("wanted", write.step.index)


class FreeText:
    """What is known of one conversation's free text, and the questions asked about it."""

    def __init__(self, evidence: Evidence, reading: pb.Reading | None = None) -> None:
        self._evidence = evidence
        self._reading = reading if reading and not reading.failure else None
        self._answers = {answer.id: answer for answer in reading.answers} if reading else {}
        self.asked: dict[str, Question] = {}
        self.uses = 0
        """How often a check has asked it."""
        self.is_needed = False
        """Some check has no answer of its own to fall back on."""

    @property
    def is_read(self) -> bool:
        return self._reading is not None

    def answer(self, question: Question, *, is_needed: bool = True) -> pb.CriterionResult | None:
        self.asked[question.id] = question
        self.uses += 1
        self.is_needed |= is_needed
        return self._answers.get(question.id)

    @cached_property
    def claims(self) -> Sequence[pb.Claim]:
        if not self._reading:
            return plain_claims(self._evidence)
        return add_overlooked(self._reading.claims, false_successes(self._evidence))

    @cached_property
    def reply(self) -> pb.ReplyCheck:
        claims = self.claims
        return (
            from_model_claims(claims) if self.is_read else from_plain_claims(self._evidence, claims)
        )

    def final_claim(self) -> pb.ReplyCheck:
        """Return `reply`, and note that a check's verdict depends on it."""
        self.uses += 1
        self.is_needed = True
        return self.reply
