"""Asking several teacher models the same question, independently."""

import json
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from judge_service.labels.cache import AnswerCache
from judge_service.llm_judge.asking import UnreadableError, json_object
from judge_service.signals.llm.batches import Batch, batches
from judge_service.signals.llm.verdicts import read_results, verdict_schema
from vitascope._core.errors import InputError, UnavailableError
from vitascope._core.text import fingerprint, to_json
from vitascope._core.usage import add_usage
from vitascope._llm import (
    ChatModel,
    ContextOverflowError,
    Message,
    ModelCatalog,
    ModelError,
    ModelPool,
)
from vitascope.v1 import diagnosis_pb2 as pb
from vitascope.v1.reference_pb2 import ORIGIN_MODEL, Label, Reference
from vitascope.v1.trajectory_pb2 import REPLY_FLAW_CUT_OFF, ModelChoice, Usage

Flaw = Literal["unparsable_json", "unclosed_think", "false_quote", "too_long"]
_FEWEST_TEACHERS = 3


class TeacherReply(NamedTuple):
    text: str
    reasoning: str
    flaw: Flaw | None


class Vote(NamedTuple):
    teacher: str
    flaw: Flaw | None
    label: Label | None = None
    """Set unless it is flawed."""
    reasoning: str = ""
    answer: str = ""


@dataclass(frozen=True)
class Teachers:
    models: Sequence[ChatModel]
    cache: AnswerCache
    usage: Usage
    """What has been spent since they were opened. Cached answers add nothing."""

    async def poll(self, signal: pb.Signal, gold: Reference) -> list[Vote]:
        """Return each teacher's vote on an item, or none if the signal has nothing to judge."""
        if (batch := batch_for(signal, gold)) is None:
            return []
        messages = [
            {"role": "system", "content": batch.system_prompt},
            {"role": "user", "content": batch.user_prompt},
        ]
        return [
            _vote(model.provider_model, await self.ask(model, messages, [signal.id]), batch, gold)
            for model in self.models
        ]

    async def ask(
        self, model: ChatModel, messages: list[Message], ids: Sequence[str] = (), seed: int = 0
    ) -> TeacherReply:
        """Ask one teacher, or the cache. With `ids`, the reply must answer those signals."""
        key = f"teacher {model.fingerprint} {seed} {fingerprint(to_json(messages))}"
        if kept := self.cache.get(key):
            return TeacherReply(*json.loads(kept))
        schema = verdict_schema(ids) if ids else None
        try:
            reply = await model.complete(messages, self.usage, seed=seed, schema=schema)
        except ContextOverflowError:
            return TeacherReply("", "", "too_long")
        except ModelError as error:
            raise UnavailableError(
                f"the teacher {error}. The answers so far are kept, and the same command goes on"
            ) from None
        content = str(reply.message.get("content") or "")
        is_unclosed = content.count("<think>") > content.count("</think>") or (
            reply.flaw == REPLY_FLAW_CUT_OFF and not reply.text
        )
        answer = TeacherReply(
            reply.text, reply.reasoning, "unclosed_think" if is_unclosed else None
        )
        self.cache.put(key, to_json(answer).encode())
        return answer


@asynccontextmanager
async def open_teachers(
    catalog: ModelCatalog, names: Sequence[str], cache: AnswerCache
) -> AsyncIterator[Teachers]:
    """Connect to the teachers and probe each, so that a wrong key costs nothing at the others."""
    catalog.allow(*names)
    async with aclosing(ModelPool(catalog)) as pool:
        chosen = [await pool.get(ModelChoice(name=name)) for name in names]
        distinct = {(model.endpoint, model.provider_model) for model in chosen}
        if len(distinct) < max(len(chosen), _FEWEST_TEACHERS):
            raise InputError(f"name at least {_FEWEST_TEACHERS} teachers, each another model")
        teachers = Teachers(chosen, cache, Usage())
        for model in chosen:
            add_usage(teachers.usage, (await model.probe("teacher")).usage)
        yield teachers


def batch_for(signal: pb.Signal, gold: Reference) -> Batch | None:
    """Build the prompt that teachers and students both get: one signal, in the `atlas` variant."""
    asked = pb.Signal(
        id=signal.id, definition_json=signal.definition_json, interface=pb.JUDGE_INTERFACE_ATLAS
    )
    return next(batches(gold.trajectory, [asked]), None)


def labelled(gold: Reference, votes: Sequence[Vote], *, needed: int) -> Reference:
    """Return a copy with the teachers' labels. It is settled if `needed` of them agree."""
    copy = Reference()
    copy.CopyFrom(gold)
    labels = [vote.label for vote in votes if vote.label]
    copy.labels.extend(labels)
    for fails in (True, False):
        if sum(label.fails == fails for label in labels) >= needed:
            copy.fails, copy.origin = fails, ORIGIN_MODEL
    return copy


def _vote(teacher: str, reply: TeacherReply, batch: Batch, gold: Reference) -> Vote:
    if reply.flaw:
        return Vote(teacher, reply.flaw)
    (asked,) = batch.asked
    # A rate that passes would not show which of its units failed.
    strictly = replace(asked, definition=asked.definition.model_copy(update={"passing_rate": None}))
    try:
        result, marks = read_results(reply.text, [asked, strictly], gold.trajectory)
    except UnreadableError:
        return Vote(teacher, "unparsable_json")
    if result.detail:
        return Vote(teacher, "false_quote")
    label = Label(
        origin=ORIGIN_MODEL,
        labeller=teacher,
        fails=result.standing == pb.SIGNAL_STANDING_FAILED,
        faults=marks.findings,
        marks_every_fault=True,
    )
    answer = to_json({asked.signal.id: json_object(reply.text)[asked.signal.id]})
    return Vote(teacher, None, label, reply.reasoning, answer)
