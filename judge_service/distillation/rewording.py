"""Rewording a log's last reply, so that a student does not learn one agent's style."""

from judge_service.labels.gold import completed
from judge_service.labels.teachers import Teachers
from judge_service.signals.llm.definition import Definition
from judge_service.signals.llm.units import steps_to_judge
from vitascope._io.prompts import Prompts
from vitascope._trajectory.evidence import is_reply
from vitascope.v1.reference_pb2 import Reference
from vitascope.v1.trajectory_pb2 import LANGUAGE_ENGLISH

_PROMPTS = Prompts("judge_service.distillation")


async def reworded(
    item: Reference, definition: Definition, teachers: Teachers, number: int
) -> Reference | None:
    """Return an unlabelled copy that one of the teachers has reworded, if the signal allows."""
    trajectory = item.trajectory
    last = next(filter(is_reply, reversed(trajectory.steps)), None)
    if last is None or definition.location in ("thinking", "tool"):
        return None
    if last.index not in steps_to_judge(trajectory, definition.unit, definition.after):
        return None
    language = trajectory.setting.language or LANGUAGE_ENGLISH
    prompt = _PROMPTS.render("reword", language, reply=last.text)
    model = teachers.models[(len(last.text) + number) % len(teachers.models)]
    reply = await teachers.ask(model, [{"role": "user", "content": prompt}], seed=number)
    if reply.flaw or not reply.text:
        return None
    copy = Reference(
        signal=item.signal,
        group=item.group,
        split=item.split,
        source=f"{item.source}, reworded by {model.name}",
        trajectory=trajectory,
    )
    copy.trajectory.steps[last.index].text = reply.text
    return completed(copy)
