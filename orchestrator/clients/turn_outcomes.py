"""What each turn of the agent's did in the world, which a task's user follows."""

import json
from collections.abc import Sequence

from vitascope._core.state import leaves
from vitascope._language import speech
from vitascope._language.values import Catalogue
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.user_sim_pb2 import TurnOutcome


class TurnOutcomes:
    def __init__(self, setting: pb.Setting) -> None:
        self._catalogue = Catalogue(json.loads(setting.state_json or "{}"))
        writes = [tool for tool in setting.tools if tool.kind == pb.TOOL_KIND_WRITE]
        final = [tool for tool in writes if tool.irreversible] or writes
        needed = {fact for tool in final for fact in tool.needs}
        self._drafts = {tool.name for tool in writes if needed.intersection(tool.gives)}
        self._commits = {tool.name for tool in final}
        self._drafts -= self._commits
        self._known: dict[int, TurnOutcome] = {}

    def after(self, message: pb.Step, steps: Sequence[pb.Step]) -> TurnOutcome:
        """Of the turn that answers a message of the user's. That turn must have ended."""
        if message.index not in self._known:
            self._known[message.index] = self._of(message.turn, steps)
        return self._known[message.index]

    def _of(self, turn: int, steps: Sequence[pb.Step]) -> TurnOutcome:
        outcome = TurnOutcome()
        drafts: set[tuple[str, str]] = set()
        committed_to: set[str] = set()
        words = []
        for step in (step for step in steps if step.turn <= turn):
            changes = [change for change in step.changes if not change.scripted]
            is_commit = bool(changes) and step.call.tool in self._commits
            if is_commit:
                drafts -= {(change.collection, change.id) for change in changes}
                committed_to.update(*map(_ids_in, changes))
            elif step.call.tool in self._drafts:
                drafts |= {(c.collection, c.id) for c in changes if not c.before_json}
            drafts |= {(c.collection, c.id) for c in changes if _awaits_payment(c)}
            if step.turn == turn:
                outcome.wrote |= bool(changes)
                outcome.committed |= is_commit
            if step.turn == turn and step.kind == pb.STEP_KIND_AGENT and not step.undelivered:
                outcome.stopped |= step.stop
                words.append(step.text)
        items = self._catalogue.referred_to_in(speech.abridged("\n".join(words)))
        outcome.names_item = any(item.id not in committed_to for item in items)
        outcome.has_draft = bool(drafts)
        return outcome


def _awaits_payment(change: pb.Change) -> bool:
    """As a paid order does again, once it has been changed to a dearer one."""
    record = json.loads(change.after_json or "null")
    return isinstance(record, dict) and record.get("status") == "unpaid"


def _ids_in(change: pb.Change) -> list[str]:
    return [change.id, *map(str, leaves(json.loads(change.after_json or "null")))]
