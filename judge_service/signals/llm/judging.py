"""A chat model as the judge of signals."""

from dataclasses import dataclass

from judge_service.llm_judge.asking import JudgeFailure, UnreadableError, ask
from judge_service.signals.llm.batches import PROMPTS, Batch
from judge_service.signals.llm.verdicts import read_results, verdict_schema
from vitascope._core.text import fingerprint
from vitascope._llm import ChatModel
from vitascope.v1 import diagnosis_pb2 as pb
from vitascope.v1.trajectory_pb2 import Trajectory, Usage

_TOKENS_FOR_A_STEP = 80
_BYTES_IN_A_TOKEN = 3.5


@dataclass(frozen=True)
class ChatJudge:
    """A `Judge` that prompts a chat model."""

    model: ChatModel

    def accept(self, signal: pb.Signal) -> None:
        signal.interface = signal.interface or pb.JUDGE_INTERFACE_ATLAS

    def fingerprint_of(self, signal: pb.Signal) -> str:
        prompt = signal.definition_json, str(signal.interface), PROMPTS.fingerprint
        return fingerprint(*prompt, self.model.fingerprint)

    def estimate(self, batch: Batch) -> Usage:
        # In UTF-8, a token of English or of Chinese is about as long, so no tokenizer is needed.
        read = len((batch.system_prompt + batch.user_prompt).encode()) / _BYTES_IN_A_TOKEN
        written = _TOKENS_FOR_A_STEP * sum(len(one.steps) for one in batch.asked)
        return self.model.usage_of(round(read), written)

    async def judge(
        self, batch: Batch, trajectory: Trajectory
    ) -> tuple[list[pb.SignalResult], pb.Question]:
        return await judge(self.model, batch, trajectory)


async def judge(
    model: ChatModel, batch: Batch, trajectory: Trajectory
) -> tuple[list[pb.SignalResult], pb.Question]:
    ids = [one.signal.id for one in batch.asked]
    question = pb.Question(
        signals=ids, system_prompt=batch.system_prompt, user_prompt=batch.user_prompt
    )
    latest: list[pb.SignalResult] = []

    def read(reply: str) -> None:
        latest[:] = read_results(reply, batch.asked, trajectory)
        if problems := [result.detail for result in latest if result.detail]:
            raise UnreadableError("; ".join(problems))

    try:
        await ask(
            model,
            question,
            read,
            complain=lambda problem: batch.render("again", problem=problem),
            schema=verdict_schema(ids) if batch.is_constrained else None,
        )
    except JudgeFailure as failure:  # One signal's false quote does not void the others' answers.
        invalid = pb.SIGNAL_STANDING_INVALID
        latest = latest or [
            pb.SignalResult(signal=id_, standing=invalid, detail=str(failure)) for id_ in ids
        ]
    return latest, question
