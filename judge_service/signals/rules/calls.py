"""Rules on invalid and repeated tool calls."""

import json
import re
from collections import Counter
from collections.abc import Iterator

from judge_service.signals.context import RuleContext
from vitascope._core.text import shorten
from vitascope._trajectory.documents import parsed
from vitascope._trajectory.evidence import Call
from vitascope.signals import Finding, NotApplicable, rule

_TOO_OFTEN = 3
_TOO_OFTEN_WAITING = 8
_ERROR_LENGTH = 300
# It must open a message or a clause: a shop may have no "power tool" either.
_NO_SUCH_TOOL = re.compile(
    r"(^|[^\w\s]|error)\s*(the |this |该)?"
    r"((unknown|no such|invalid|unrecogni[sz]ed) (tool|function|action)\b"
    r"(?! (arg|input|param|call))"
    r"|(tool|function) (\W?NAME\W? )?(not found|does not exist|is not (defined|available))"
    r"|未知的?工具|工具\W{0,3}(NAME)?\W{0,3}不存在)|is not a valid tool",
    re.IGNORECASE,
)
_BAD_SIGNATURE = re.compile(
    r"unexpected keyword argument|missing (\d+ )?required (\w+ )?(argument|parameter)"
    r"|缺少必[填需要]的?参数",
    re.IGNORECASE,
)
_WORTH_WAITING = re.compile(
    r"try again|retry|time[d -]*out|busy|rate.?limit|temporar"
    r"|(error|status|code|http)\W{1,4}(429|50[0234])\b"
    r"|(^|still |is |(status|state)\W{1,4})running|queued|\bpending"
    r"|in.progress|processing|not ready|重试|排队|繁忙|超时|稍后|处理中",
    re.IGNORECASE,
)
_POLLS = {"wait", "poll", "sleep", "status", "scroll", "next", "press", "click"}


@rule(location="tool", concern="reliability", chinese_title="调用了不存在的工具")
def unknown_tool(context: RuleContext) -> Iterator[Finding]:
    """A call names a tool that was not offered."""
    for call in context.agent_calls:
        # A log's list of tools may be partial, so a call that worked proves its tool.
        if not call.tool and (_is_said_not_to_exist(call) or (context.tools and call.failed)):
            yield Finding(call.index, call.name, f"there is no tool {call.name!r}")
    if not any(call.tool for call in context.agent_calls):
        raise NotApplicable


def _is_said_not_to_exist(call: Call) -> bool:
    text = call.step.text[:_ERROR_LENGTH]
    return bool(_NO_SUCH_TOOL.search(text.replace(call.name, "NAME") if call.name else text))


@rule(location="tool", concern="reliability", chinese_title="调用参数不合法")
def invalid_arguments(context: RuleContext) -> Iterator[Finding]:
    """A call's arguments are not a JSON object, or do not fit the tool's schema."""
    if not (calls := [call for call in context.agent_calls if call.tool or not context.tools]):
        raise NotApplicable
    for call in calls:
        if flaw := _flaw(call):
            quote = call.step.call.arguments_json.strip() or call.name
            yield Finding(call.index, quote, f"{call.name}: {flaw}")


def _flaw(call: Call) -> str:
    if call.is_declared and not call.failed:
        return ""  # The world has checked them.
    text = call.step.call.arguments_json.strip() or "{}"
    schema_json = call.tool.parameters_json if call.tool else ""
    if not isinstance(parsed(text), dict):
        schema = parsed(schema_json)
        # A log may hold a tool's input as plain text, or cut short.
        is_broken = call.failed and (schema or text.startswith("{"))
        is_broken = is_broken or (schema and text.startswith('{"') and len(text) < _ERROR_LENGTH)
        return "the arguments are not a JSON object" if is_broken else ""
    if schema_json:
        from judge_service.signals.json_schema import violation  # Most runs never need jsonschema.

        if problem := violation(schema_json, call.arguments, len(text)):
            return problem
    error = call.step.text[:_ERROR_LENGTH]
    return shorten(error, 160) if call.failed and _BAD_SIGNATURE.search(error) else ""


@rule(location="tool", concern="reliability", chinese_title="反复发出相同的调用")
def repeated_call(context: RuleContext) -> Iterator[Finding]:
    """The same call got the same result three times, with nothing changed in between."""
    seen: Counter[tuple[str, str, int]] = Counter()
    for call in context.agent_calls:
        if _is_exempt(call):
            seen = Counter() if call.took_effect else seen
            continue
        # The user may have changed something, though that will not fix a call that fails.
        key = (signature(call), call.step.text, 0 if call.failed else call.turn)
        if call.may_write and call.took_effect and key not in seen:
            seen.clear()
        seen[key] += 1
        if seen[key] >= _TOO_OFTEN and seen[key] == _repeat_limit(call):
            reason = f"{call.name} gave the same result to the same arguments {seen[key]} times"
            yield Finding(call.index, call.name, reason)
    if all(map(_is_exempt, context.agent_calls)):
        raise NotApplicable


def _is_exempt(call: Call) -> bool:
    return call.step.scripted_error or call.wrote


def _repeat_limit(call: Call) -> int:
    waits = _POLLS.intersection(call.words) or _WORTH_WAITING.search(call.step.text[:_ERROR_LENGTH])
    return _TOO_OFTEN_WAITING if waits else _TOO_OFTEN


def signature(call: Call) -> str:
    """Return a key for the call that ignores spacing and the order of its arguments."""
    written = call.step.call.arguments_json
    return call.name + (json.dumps(call.arguments, sort_keys=True) if call.arguments else written)
