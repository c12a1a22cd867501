"""Rules on using ids and facts that the agent was never given."""

import re
from collections.abc import Iterator

from judge_service.signals.context import RuleContext, find_word
from vitascope._language import speech
from vitascope._trajectory.documents import fields_of
from vitascope._trajectory.evidence import Call
from vitascope.signals import Finding, NotApplicable, rule
from vitascope.v1.trajectory_pb2 import Step

_MOST_IDS = 40
_LONGEST_ID = 80
_ID_FIELD = re.compile(
    r"(^|_)(ids?|ID|sku)$|[a-z](Ids?|IDs?)$|(order|flight|train|booking|tracking)_(number|no)$"
)
_MINTED = re.compile(r"request|idempoten|trace|session|correlation|client|call|thread|^new", re.I)
_CALLER = re.compile(r"user|customer|account|tenant|member", re.IGNORECASE)
_TOLD_ID = re.compile(
    r"(?:\b(?:id|number|no\.|code|reference|ref|order|booking|reservation|confirmation)\b"
    r"(?: (?:is|was|as))?|单号|流水号|编号|预[订约]号|确认[号码]|券码"
    r"|取[餐票件][号码]|订单|(?<![a-z_])id)"
    r"[\s:：是为*`\"'“(（#]{0,8}(?=[a-z_-]{0,20}\d)([a-z0-9][a-z0-9_-]{3,60}[a-z0-9])(?![a-z0-9:])",
    re.IGNORECASE,
)
# With no word to say so, it takes more digits than the name of a model or a standard has.
_PLAIN_ID = re.compile(r"(?<![\w/.=-])([A-Z]{1,4}[-_]?\d{6,30})(?![\w/-])", re.ASCII)
_DIGIT = re.compile(r"\d")
_NO_ID = re.compile(r"\d{4}-\d\d-\d\d.*|\d{1,5}(-?[a-z]+|-\d{1,4})?|(\d{1,4}-){2,}\d+")
_EXAMPLE = re.compile(
    r"e\.g|example|such as|looks? like|format|starts? with|phone|call|比如|例如|形如|格式|电话",
    re.I,
)
# A user can simply say these, so no call has to come first.
_SAYABLE = {"date", "time", "address", "area", "location", "city", "name"}


@rule(location="tool", concern="factuality", title="Made-up id", chinese_title="编造了 ID")
def ungrounded_id(context: RuleContext) -> Iterator[Finding]:
    """An id in a call or a reply appeared in no earlier message or result."""
    in_calls = [
        (call, name, value)
        for call in context.agent_calls
        if context.sees_all_before(call.step)
        for name, value in ids_given(call)
    ]
    replies = filter(context.sees_all_before, context.replies if context.has_tools else ())
    in_replies = [(reply, value) for reply in replies for value in _ids_in(reply.text)]
    if not (in_calls or in_replies):
        raise NotApplicable
    for call, name, value in in_calls:
        if not (_is_known(context, call.step, value) or _is_own(context, call, name)):
            reason = f"the {name} {value} appears in no earlier message or result"
            yield Finding(call.index, value, reason)
    for reply, value in in_replies:
        # A reply may give a long id by its start or its end.
        if not (value.lower() in context.known_before(reply) or _is_known(context, reply, value)):
            reason = f"the id {value} appears in no earlier message or result"
            yield Finding(reply.index, value, reason)


def _ids_in(text: str) -> list[str]:
    return [
        found[1]
        for sentence in speech.sentences(text)
        if _DIGIT.search(sentence)
        for found in (*_TOLD_ID.finditer(sentence), *_PLAIN_ID.finditer(sentence))
        if not (_NO_ID.fullmatch(found[1]) or _EXAMPLE.search(sentence))
    ][:_MOST_IDS]


def ids_given(call: Call) -> list[tuple[str, str]]:
    """Return the arguments that are ids, except the values that the tool's schema offers."""
    schema = call.tool.parameters_json if call.tool else ""
    named = [
        (name, str(value))
        for name, value in fields_of(call.arguments)
        if _ID_FIELD.search(name[-40:])
        and type(value) in (str, int)
        and not _MINTED.search(name)
        and not (str(value).isdigit() and len(str(value)) < 3)
    ]
    return [
        (name, value)
        for name, value in named[:_MOST_IDS]
        if 0 < len(value.strip()) <= _LONGEST_ID and f'"{value}"' not in schema
    ]


def _is_known(context: RuleContext, step: Step, value: str) -> bool:
    """Whether the id appeared earlier. A user may have left out its prefix, or broken it up."""
    known, core = context.known_before(step), value.lower().strip("# ")
    if find_word(known, core) >= 0:
        return True
    said = "".join(context.user_words(turn) for turn in range(min(step.turn, 200) + 1))
    digits = re.fullmatch(r"[a-z]{1,3}[-_]?(\d{4,})", core)
    squeezed = re.sub(r"[\W_]", "", core)
    spelled = r"[\W_]{0,3}".join(map(re.escape, squeezed))
    return bool(
        re.search(rf"(?<![a-z0-9]){spelled}(?![a-z0-9])", said.lower())
        or (digits and find_word(said, digits[1]) >= 0)
        or (core.isdigit() and re.search(rf"[a-z]{core}(?!\d)", known))
    )


def _is_own(context: RuleContext, call: Call, name: str) -> bool:
    """Whether the caller may choose this id, or a system prompt that the log lacks may hold it."""
    if call.failed or context.is_simulated:
        return False
    is_new = "create" in call.words and name.lower() in ("id", f"{call.words[-1]}_id")
    return is_new or bool(_CALLER.search(name) and not context.instructions)


@rule(location="tool", concern="planning", chinese_title="跳过了前置步骤")
def skipped_precondition(context: RuleContext) -> Iterator[Finding]:
    """A call came before anything had given a fact that its tool needs."""
    givers: dict[str, list[str]] = {}
    for tool in context.tools.values():
        for fact in tool.gives:
            givers.setdefault(fact, []).append(tool.name)
    needs = [
        (call, fact, others[0])
        for call in context.agent_calls
        if call.tool and call.tool.needs and call.arguments and context.sees_all_before(call.step)
        for fact in call.tool.needs[:_MOST_IDS]
        if (others := [name for name in givers.get(fact, ()) if name != call.name])
    ]
    if not needs:
        raise NotApplicable
    for call, fact, giver in needs:
        made = (earlier.name for earlier in context.calls_before(call.step) if earlier.took_effect)
        if set(givers[fact]).isdisjoint(made) and _lacks(context, call, fact):
            reason = f"{call.name} needs {fact}, and {giver} had not been called"
            yield Finding(call.index, call.name, reason)


def _lacks(context: RuleContext, call: Call, fact: str) -> bool:
    """Whether the fact did not come from the user or from another tool's result either."""
    known = context.known_before(call.step)
    if fact.endswith("_id"):
        ids = (value for name, value in ids_given(call) if fact.endswith(name.rstrip("s")))
        return any(not _is_known(context, call.step, value) for value in ids)
    if fact in _SAYABLE or fact.lower().replace("_", " ") in known.replace("_", " "):
        return False
    if not call.is_write:
        exact = (str(value) for _, value in fields_of(call.arguments) if isinstance(value, float))
        return any(not value.endswith(".0") and value not in known for value in exact)
    return not any(fact in name for name in call.arguments)
