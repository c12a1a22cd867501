"""An encoder student as a judge of signals."""

from collections.abc import Sequence
from itertools import islice

import anyio

from judge_service.local_models.batching import Batcher
from judge_service.local_models.encoder.passages import Passage, Score, passages_for
from judge_service.local_models.manifest import TrainedSignal
from judge_service.signals.llm.batches import Batch
from judge_service.signals.llm.definition import parse_definition
from judge_service.signals.llm.judging import Judged
from judge_service.signals.llm.places import places_in
from judge_service.signals.llm.verdicts import JudgedUnit, result_of
from vitascope._core.errors import PreconditionError
from vitascope._core.text import fingerprint
from vitascope.v1.diagnosis_pb2 import JUDGE_INTERFACE_ATLAS, Question, Signal
from vitascope.v1.trajectory_pb2 import Trajectory, Usage

_CONVERSATIONS_AT_ONCE = 16


class Encoder:
    """A `Judge` that scores each unit with a classifier, and reads no prompt."""

    def __init__(self, signals: Sequence[TrainedSignal], score: Score, fingerprint: str) -> None:
        self.trained = {trained.id: trained for trained in signals}
        self._fingerprint = fingerprint
        self._score = score
        self._batcher = Batcher(self._score_together, _CONVERSATIONS_AT_ONCE)

    def accept(self, signal: Signal) -> None:
        definition, name = parse_definition(signal.definition_json), signal.model.name
        signal.interface = JUDGE_INTERFACE_ATLAS
        if (trained := self.trained.get(definition.id)) is None:
            raise PreconditionError(
                f"{name} was trained for {', '.join(self.trained)}, so it cannot judge "
                f"{definition.id}; `--route {definition.id}=MODEL` gives that another judge"
            )
        if (trained.unit, set(trained.evidence)) != (definition.unit, set(definition.evidence)):
            raise PreconditionError(
                f"{name} was trained for a {definition.id} with another unit or other evidence"
            )

    def fingerprint_of(self, signal: Signal) -> str:
        return fingerprint(signal.definition_json, self._fingerprint)

    def estimate(self, batch: Batch) -> Usage:
        return Usage(requests=1)

    async def judge(self, batch: Batch, trajectory: Trajectory) -> Judged:
        (asked,) = batch.asked
        definition, trained = asked.definition, self.trained[asked.signal.id]
        places = places_in(trajectory, definition)
        passages = await anyio.to_thread.run_sync(passages_for, trajectory, definition, places)
        column = list(self.trained).index(trained.id)
        chances = [row[column] for row in await self._batcher.submit(passages)]
        units = [
            JudgedUnit(
                step=place.step,
                quote=place.quote,
                reason=f"The student scores it {chance:.2f}, and fails a unit from "
                f"{trained.threshold:.2f}.",
                passed=chance < trained.threshold,
            )
            for place, chance in zip(places, chances, strict=True)
        ]
        question = Question(
            signals=[trained.id],
            user_prompt="\n\n".join(
                f"{n}. Evidence: {passage.evidence}\nUnit: {passage.unit}"
                for n, passage in enumerate(passages, start=1)
            ),
            reply="\n".join(f"{n}. {chance:.3f}" for n, chance in enumerate(chances, start=1)),
            usage=Usage(requests=1),
        )
        return [result_of(asked, units, trajectory)], question

    def _score_together(self, requests: Sequence[list[Passage]]) -> list[list[list[float]]]:
        rows = iter(self._score([passage for request in requests for passage in request]))
        return [list(islice(rows, len(request))) for request in requests]
