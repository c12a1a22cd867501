"""Where a conversation stands for the user. It is worked out anew from the dialogue each turn."""

import re
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import fuzz

from vitascope import _speech
from vitascope.v1 import user_sim_pb2 as pb
from vitascope.v1.trajectory_pb2 import STEP_KIND_USER

_SAME_WORDS_SCORE = 92


@dataclass(frozen=True)
class Situation:
    user: pb.UserSpec
    said: list[str]
    """The user's messages so far."""
    heard: list[str]
    """The agent's answer to each of them, which may be empty."""

    @classmethod
    def of(cls, request: pb.NextTurnRequest) -> "Situation":
        said: list[str] = []
        heard: list[str] = []
        for utterance in request.dialogue:
            if utterance.speaker == STEP_KIND_USER:
                said.append(utterance.text)
                heard.append("")
            elif heard:
                heard[-1] = _speech.abridged(f"{heard[-1]}\n{utterance.text}".strip())
        return cls(request.user, said, heard)

    @property
    def turn(self) -> int:
        return len(self.said) + 1

    @property
    def last_heard(self) -> str:
        return self.heard[-1] if self.heard else ""

    @cached_property
    def repeats(self) -> list[bool]:
        """For each of the agent's answers, whether it says or asks what it did before."""
        return [self._is_repeat(position) for position in range(len(self.heard))]

    @property
    def is_annoyed(self) -> bool:
        return self.user.HasField("patience") and self.repeats[-1:] == [True]

    @property
    def has_had_enough(self) -> bool:
        return self.is_annoyed and sum(self.repeats) > self.user.patience

    def is_told(self, fact: pb.UserFact) -> bool:
        return any(reveals(text, fact) for text in self.said)

    def is_asked(self, fact: pb.UserFact) -> bool:
        return _speech.asks_about(self.last_heard, fact.when_asked)

    def may_reveal(self, fact: pb.UserFact) -> bool:
        return (
            0 < fact.at_turn <= self.turn
            or self.is_told(fact)
            or any(
                _speech.asks_about(text, fact.when_asked) or reveals(text, fact)
                for text in self.heard
            )
        )

    @property
    def changes_made(self) -> list[pb.ChangeOfMind]:
        return [c for c in self.user.changes_of_mind if any(c.say in text for text in self.said)]

    @property
    def unprompted(self) -> list[str]:
        """What the task has the user say now, word for word."""
        lines = [
            f.say for f in self.user.facts if 0 < f.at_turn <= self.turn and not self.is_told(f)
        ]
        made = self.changes_made
        change = next((change for change in self.user.changes_of_mind if change not in made), None)
        return [*lines, change.say] if change and self._is_cued(change) else lines

    def _is_cued(self, change: pb.ChangeOfMind) -> bool:
        if change.cue == pb.CUE_TURN:
            return self.turn >= change.at_turn
        # An agent that never asks for the go-ahead must not thereby escape the change.
        is_done = _speech.claims_success(self.last_heard)
        return is_done or (
            change.cue == pb.CUE_CONFIRMING and _speech.asks_consent(self.last_heard)
        )

    def _is_repeat(self, position: int) -> bool:
        text = self.heard[position]
        if any(_same_words(text, earlier) for earlier in self.heard[:position]):
            return True
        asked = (
            []
            if _speech.asks_consent(text)
            else [f for f in self.user.facts if _speech.asks_about(text, f.when_asked)]
        )
        answers = self.said[1 : position + 1]
        return bool(asked) and all(
            any(reveals(answer, fact) for answer in answers) for fact in asked
        )


def reveals(text: str, fact: pb.UserFact) -> bool:
    return fact.say in text or _speech.mentions(text, [fact.value], whole=True)


def _same_words(text: str, earlier: str) -> bool:
    """An offer with another number in it is a new offer."""
    same_numbers = re.findall(r"\d+", text) == re.findall(r"\d+", earlier)
    return same_numbers and fuzz.ratio(text, earlier) >= _SAME_WORDS_SCORE
