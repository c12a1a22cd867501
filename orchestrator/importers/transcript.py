"""One conversation out of requests that each repeat it, and of the spans of its tools."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from vitascope._chat.dialogue import Message, Timing
from vitascope.v1 import trajectory_pb2 as pb

_OBSERVATION = "Observation:"


@dataclass
class _Call:
    call: pb.ToolCall
    asked_at: int
    result: Message | None = None
    has_span: bool = False


@dataclass
class Transcript:
    _said: list[Message] = field(default_factory=list)
    _calls: list[_Call] = field(default_factory=list)
    _turn_began: int = 0

    def begin_turn(self) -> None:
        """From here on, the user may say the same words again."""
        self._turn_began = len(self._said)

    def add(self, message: Message) -> None:
        self._calls += [_Call(call, len(self._said)) for call in message.calls]
        self._said.append(message)

    def add_request(self, request: Sequence[Message], timing: Timing) -> None:
        """Add what a model was sent that is news: what follows the last reply that is known."""
        self._said += [m for m in request if m.role == "system" and m not in self._said]
        shown = [message for message in request if message.role != "system"]
        known_at, asked_at = self._last_known_reply(shown)
        since = self._turn_began if asked_at is None else asked_at
        known = Counter(message.text for message in self._said[since:] if message.role == "user")
        # Not those that this request adds: its own history may well say the same thing twice.
        replies = [m.text.strip() for m in self._said[self._turn_began :] if m.role == "assistant"]
        position = 0
        for place, message in enumerate(shown[known_at + 1 :], known_at + 1):
            if message.role == "tool":
                self._add_shown_result(message, asked_at, position)
                position += 1
            elif message.role == "assistant":
                if not self._restates(message, replies):
                    asked_at, position = len(self._said), 0
                    self.add(message)
            elif known[message.text]:
                known[message.text] -= 1
            elif message.text.startswith(_OBSERVATION) and (told := self._told(shown[place - 1])):
                told.result = Message("tool", message.text.removeprefix(_OBSERVATION).strip())
            else:
                # Earlier messages are history, whose time is not known.
                message.timing = Timing(timing.start) if message is shown[-1] else Timing()
                self.add(message)

    def add_tool_span(self, call: pb.ToolCall, result: Message) -> bool:
        """Returns whether a model is on record as having asked for the call."""
        open_ = [each for each in self._calls if not each.has_span and each.call.tool == call.tool]
        same_id = [each for each in open_ if call.id and each.call.id == call.id]
        alike = [e for e in open_ if not e.result and not (call.id and e.call.id)]
        alike.sort(key=lambda each: each.call.arguments_json != call.arguments_json)
        asked = same_id[-1:] or alike[:1]
        if not asked:
            self.add(Message("assistant", calls=[call]))
        (entry,) = asked or self._calls[-1:]
        entry.result, entry.has_span = result, True
        return bool(asked)

    def messages(self) -> list[Message]:
        """With each result after its call. A call that has no id is given one."""
        results: list[list[Message]] = [[] for _ in self._said]
        for number, each in enumerate(self._calls):
            each.call.id = each.call.id or f"call_{number}"
            if each.result:
                each.result.call_id = each.call.id
                results[each.asked_at].append(each.result)
        return [m for said, after in zip(self._said, results, strict=True) for m in (said, *after)]

    def _last_known_reply(self, shown: Sequence[Message]) -> tuple[int, int | None]:
        """Its place in the request, and in the transcript."""
        for place in reversed(range(len(shown))):
            if shown[place].role == "assistant":
                for at in reversed(range(len(self._said))):
                    if _same_reply(shown[place], self._said[at]):
                        return place, at
        return -1, None

    def _add_shown_result(self, shown: Message, asked_at: int | None, position: int) -> None:
        """What the model was shown replaces a span's account of it."""
        batch = [each for each in self._calls if each.asked_at == asked_at]
        same_id = [each for each in self._calls if shown.call_id and each.call.id == shown.call_id]
        for entry in same_id[-1:] or batch[position : position + 1] or self._unanswered()[:1]:
            if entry.result:
                entry.result.text = shown.text
            else:
                entry.result = shown

    def _unanswered(self) -> list[_Call]:
        latest = self._calls[-1].asked_at if self._calls else None
        return [each for each in self._calls if each.asked_at == latest and not each.result]

    def _told(self, message: Message) -> _Call | None:
        """The unanswered call that a message tells of in words."""
        return next((each for each in self._unanswered() if each.call.tool in message.text), None)

    def _restates(self, message: Message, replies: Sequence[str]) -> bool:
        """Some frameworks show a model its earlier replies and calls in words of their own."""
        if message.calls:
            return False
        repeats = any(reply and reply in message.text for reply in replies)
        return repeats or bool(self._told(message))


def _same_reply(shown: Message, said: Message) -> bool:
    if said.role != "assistant":
        return False
    shown_ids, said_ids = ({call.id for call in m.calls if call.id} for m in (shown, said))
    if shown_ids and said_ids:
        return bool(shown_ids & said_ids)
    same_tools = [call.tool for call in shown.calls] == [call.tool for call in said.calls]
    return same_tools and (bool(said.calls) or shown.text.strip() == said.text.strip())
