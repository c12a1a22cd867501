"""One conversation out of requests that each repeat it, and of the spans of its tools."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from vitascope._chat.dialogue import Message, Timing
from vitascope._chat.lenient import parsed
from vitascope.v1 import trajectory_pb2 as pb

_OBSERVATION = "Observation:"


@dataclass(eq=False)
class _Call:
    call: pb.ToolCall
    asked_at: int
    result: Message | None = None
    has_span: bool = False
    other_id: str = ""
    """What the latest history calls it, which need not be what the reply did."""


@dataclass
class Transcript:
    stray_results: int = 0
    """How many results were shown to a model and answer no call."""
    _said: list[Message] = field(default_factory=list)
    _calls: list[_Call] = field(default_factory=list)
    _turn_began: int = 0
    _shown: set[int] = field(default_factory=set)
    """The replies that a later request has repeated."""

    def begin_turn(self) -> None:
        """Start a turn, in which the user may say the same words again."""
        self._turn_began = len(self._said)

    def add(self, message: Message) -> None:
        self._calls += [_Call(call, len(self._said)) for call in message.calls]
        self._said.append(message)

    def add_reply(self, messages: Sequence[Message]) -> None:
        """Add a model's reply, with the results of any tools that its provider ran."""
        asked_at, position = None, 0
        for message in messages:
            if message.role == "tool":
                self._add_shown_result(message, asked_at, position)
                position += 1
            else:
                asked_at, position = len(self._said), 0
                self.add(message)

    def add_request(self, request: Sequence[Message], timing: Timing) -> None:
        """Add what a model was sent that is news: what follows the last reply that is known."""
        self._said += [m for m in request if m.role == "system" and m not in self._said]
        shown = [message for message in request if message.role != "system"]
        known_at, asked_at = self._last_known_reply(shown)
        position = 0 if asked_at is None else self._add_known_reply(shown[: known_at + 1], asked_at)
        since = self._turn_began if asked_at is None else asked_at
        known = Counter(message.text for message in self._said[since:] if message.role == "user")
        # Not those that this request adds: its own history may well say the same thing twice.
        replies = [m.text.strip() for m in self._said[self._turn_began :] if m.role == "assistant"]
        for place, message in enumerate(shown[known_at + 1 :], known_at + 1):
            if message.role == "tool":
                self._add_shown_result(message, asked_at, position)
                position += 1
            elif message.role == "assistant":
                if not self._restates(message, replies):
                    asked_at, position = len(self._said), 0
                    self._shown.add(asked_at)
                    self.add(message)
            elif known[message.text]:
                known[message.text] -= 1
            elif message.text.startswith(_OBSERVATION) and (told := self._told(shown[place - 1])):
                told.result = Message("tool", message.text.removeprefix(_OBSERVATION).strip())
            else:
                # Earlier messages are history, whose time is not known.
                message.timing = Timing(timing.start) if message is shown[-1] else Timing()
                self.add(message)

    def has_asked(self, call: pb.ToolCall) -> bool:
        return self._asking(call, is_late=False) is not None

    def add_tool_span(self, call: pb.ToolCall, result: Message, *, is_late: bool = False) -> bool:
        """Add a tool's span. Returns whether a model is on record as having asked for the call.

        A late span is added after the request that showed the model its result.
        """
        if not (asked := self._asking(call, is_late=is_late)):
            self.add(Message("assistant", calls=[call]))
        entry = asked or self._calls[-1]
        entry.call.arguments_json = entry.call.arguments_json or call.arguments_json
        shown, entry.result, entry.has_span = entry.result, result, True
        if shown:
            _correct(result, shown)
        return asked is not None

    def messages(self) -> list[Message]:
        """The conversation, with each result after its call and an id for every call."""
        results: list[list[Message]] = [[] for _ in self._said]
        taken = set()
        for number, each in enumerate(self._calls):
            if not each.call.id or (each.asked_at, each.call.id) in taken:
                each.call.id = f"{each.call.id or 'call'}_{number}"
            taken.add((each.asked_at, each.call.id))
            if each.result:
                each.result.call_id = each.call.id
                results[each.asked_at].append(each.result)
        return [m for said, after in zip(self._said, results, strict=True) for m in (said, *after)]

    def _asking(self, call: pb.ToolCall, *, is_late: bool) -> _Call | None:
        """The call that a tool's span carried out. A framework may give it an id of its own."""
        open_ = [each for each in self._calls if not each.has_span and each.call.tool == call.tool]
        fitting = [e for e in open_ if call.id and call.id in (e.call.id, e.other_id)]
        if fitting or is_late:
            return min(
                fitting or open_,
                key=lambda each: (-each.asked_at, not is_same_call(each.call, call)),
                default=None,
            )
        fitting = [
            each
            for each in open_
            if not each.result
            and (each.asked_at == self._calls[-1].asked_at or not (call.id and each.call.id))
        ]
        return min(fitting, key=lambda each: not is_same_call(each.call, call), default=None)

    def _last_known_reply(self, shown: Sequence[Message]) -> tuple[int, int | None]:
        """The place of the last reply that both have, in the request and in the transcript."""
        for place in reversed(range(len(shown))):
            if shown[place].role == "assistant":
                for at in reversed(range(len(self._said))):
                    if is_same_reply(shown[place], self._said[at]) or self._is_renamed(
                        shown, place, at
                    ):
                        return place, at
        return -1, None

    def _is_renamed(self, shown: Sequence[Message], place: int, at: int) -> bool:
        """Whether a history has a reply's calls under other ids, and not the same calls anew."""
        calls, said = shown[place].calls, self._said[at].calls
        if not (calls and all(any(is_same_call(call, other) for other in said) for call in calls)):
            return False
        if at in self._shown and any(m.role == "assistant" for m in self._said[at + 1 :]):
            return any(each.other_id == calls[0].id for each in self._calls if each.asked_at == at)
        times = sum(is_same_call(c, calls[0]) for m in shown[: place + 1] for c in m.calls)
        return times <= sum(is_same_call(each.call, calls[0]) for each in self._calls)

    def _add_known_reply(self, shown: Sequence[Message], at: int) -> int:
        """Note the ids that a history gives the calls of the reply that it ends with.

        It may have them one by one, each with its result. Returns how many results those are.
        """
        self._shown.add(at)
        batch = [each for each in self._calls if each.asked_at == at]
        start, calls = len(shown), list[pb.ToolCall]()
        while start and len(calls) < len(batch) and shown[start - 1].role != "user":
            start -= 1
            calls[:0] = shown[start].calls
        for call in calls:
            alike = [each for each in batch if each.call.tool == call.tool]
            alike.sort(key=lambda e: (e.call.id != call.id, not is_same_call(e.call, call)))
            for entry in alike[:1]:
                entry.other_id = call.id
                entry.call.arguments_json = entry.call.arguments_json or call.arguments_json
                batch.remove(entry)
        results = [message for message in shown[start:] if message.role == "tool"]
        for position, result in enumerate(results):
            self._add_shown_result(result, at, position)
        return len(results)

    def _add_shown_result(self, shown: Message, asked_at: int | None, position: int) -> None:
        batch = [each for each in self._calls if each.asked_at == asked_at]
        same_id = [
            e for e in self._calls if shown.call_id and shown.call_id in (e.call.id, e.other_id)
        ]
        if sum(each in batch for each in same_id) > 1:  # Gemini's ids may be the tools' names.
            same_id = []
        found = same_id[-1:] or batch[position : position + 1] or self._unanswered()[:1]
        self.stray_results += not found
        for entry in found:
            if entry.result:
                _correct(entry.result, shown)
            else:
                entry.result = shown

    def _unanswered(self) -> list[_Call]:
        latest = self._calls[-1].asked_at if self._calls else None
        return [each for each in self._calls if each.asked_at == latest and not each.result]

    def _told(self, message: Message) -> _Call | None:
        """The unanswered call that a message tells of in words."""
        return next((each for each in self._unanswered() if each.call.tool in message.text), None)

    def _restates(self, message: Message, replies: Sequence[str]) -> bool:
        """Whether a framework is showing the model an earlier reply or call in its own words."""
        if message.calls:
            return False
        repeats = any(reply and reply in message.text for reply in replies)
        return repeats or bool(self._told(message))


def _correct(result: Message, shown: Message) -> None:
    """Replace a span's result with what the model was shown. Either may know of a failure."""
    result.text = shown.text or result.text
    if result.outcome == pb.OUTCOME_OK:
        result.outcome = shown.outcome


def is_same_reply(shown: Message, said: Message) -> bool:
    if said.role != "assistant":
        return False
    shown_ids, said_ids = ({call.id for call in m.calls if call.id} for m in (shown, said))
    if shown_ids and said_ids:
        named = {(call.id, call.tool) for call in said.calls}
        return any((call.id, call.tool) in named for call in shown.calls)
    same_tools = [call.tool for call in shown.calls] == [call.tool for call in said.calls]
    return same_tools and (bool(said.calls) or shown.text.strip() == said.text.strip())


def is_same_call(one: pb.ToolCall, other: pb.ToolCall) -> bool:
    """Whether two calls are the same, however their arguments are spaced and ordered."""
    if one.tool != other.tool:
        return False
    return bool(parsed(one.arguments_json or "{}") == parsed(other.arguments_json or "{}"))
