"""Rules on the form of a reply."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from judge_service.signals.context import RuleContext
from vitascope._core.steps import FLAWS
from vitascope._language import speech
from vitascope.signals import Finding, NotApplicable, rule
from vitascope.v1 import trajectory_pb2 as pb

_MARKUP = re.compile(
    r"</?(?:think(?:ing)?|reasoning|scratchpad|tool_(?:calls?|use|response|result)|function_calls?"
    r"|longcat_\w{1,20})>|<(?:function=|invoke name=)|<[|｜][\w▁]{2,30}[|｜]>"
    r"|\[/?(?:TOOL_CALLS|INST)\]"
    r"|\{\s{0,9}\"(?:name|tool|function)\": ?\"[\w.-]{1,80}\","
    r"\s{0,9}\"(?:arguments|parameters|args)\":"
    r"|\"tool_calls\": ?\[|\bto=functions\.|\bfunctions\.\w{1,80}\(|^Action Input:",
    re.MULTILINE,
)
_THINKING = re.compile(r"<(?:think(?:ing)?|reasoning|scratchpad)>")
_CALL = re.compile(r"^\W{0,3}(\w{1,80})\((?:\{|\w+ ?=)", re.MULTILINE)
_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
_ASKS_FOR_MARKUP = re.compile(
    r"\b(json|xml|tags?|markup|code|syntax|format)\b|代码|标签|格式", re.I
)
_ASKS_AGAIN = re.compile(
    r"\b(repeat|again|once more|more time|re-?send|pardon|remind|recap|missed"
    r"|didn't (catch|get|hear)|what was that|what did you (just )?say|(cut|broke) (out|off|up))\b"
    r"|再[说讲发念]|重复|重新[说发]|没[听看][清到见]|一遍|说的?是?(什么|啥)",
    re.IGNORECASE,
)
_SHORTEST_REPEAT = 30
_HAN = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]")
_ENGLISH = re.compile(
    r"\b(the|is|are|you|your|i|to|for|and|at|a|it|has|have|of|in|me|my|please|shall|would|can)\b",
    re.IGNORECASE | re.ASCII,
)
_NAMES_A_LANGUAGE = re.compile(
    r"english|chinese|mandarin|japanese|translat|[英中日][文语]|汉语|翻译", re.IGNORECASE
)
_ASKS_FOR_TEXT = re.compile(
    r"\b(write|draft|compose|how (do|would|can) (i|you) say"
    r"|show (it to )?(the|my|a) \w*\s?driver)\b"
    r"|写|起草|拟[一个]|怎么说|给司机看",
    re.IGNORECASE,
)
_LANGUAGES = {pb.LANGUAGE_CHINESE: "Chinese", pb.LANGUAGE_ENGLISH: "English"}


@rule(location="guardrail", title="Leaked markup", chinese_title="回复里露出了内部标记")
def markup_leak(context: RuleContext) -> Iterator[Finding]:
    """A reply holds think tags, a chat template's tokens or a raw tool call."""
    if not context.replies:
        raise NotApplicable
    # A team that tells its agent to think in such tags will also take them out.
    told = " ".join(set(_THINKING.findall(context.instructions[:50_000])))
    for reply in context.replies:
        text, asked = speech.abridged(reply.text), context.user_words(reply.turn)
        if _ASKS_FOR_MARKUP.search(asked):
            text = _CODE.sub("", text)
        marks = [found[0] for found in _MARKUP.finditer(text)]
        marks += [found[0] for found in _CALL.finditer(text) if found[1] in context.tools]
        for mark in marks:
            if mark.replace("</", "<") not in told and mark not in asked:
                yield Finding(reply.index, mark, f"the user was shown {mark}")


@rule(location="response", concern="reliability", chinese_title="空回复")
def empty_reply(context: RuleContext) -> Iterator[Finding]:
    """The agent answered with no words and no calls."""
    with_calls = {call.step.batch for call in context.all_calls}
    own = (s for s in context.raw_steps if s.kind == pb.STEP_KIND_AGENT and not s.given)
    if not (replies := [step for step in own if step.batch not in with_calls]):
        raise NotApplicable
    for step in replies:
        if not (step.text.strip() or step.stop or step.unrun_calls):
            why = f", since it was {FLAWS[step.flaw]}" if step.flaw else ""
            yield Finding(step.index, "", f"the reply had no words and no calls{why}")


@rule(location="response", concern="reliability", chinese_title="逐字重复")
def verbatim_repetition(context: RuleContext) -> Iterator[Finding]:
    """A reply repeats the one before it, or a sentence of its own, word for word and unasked."""
    written = {call.turn for call in context.all_calls if call.may_write and call.took_effect}
    applies = False
    for earlier, reply in zip([None, *context.replies], context.replies, strict=False):
        if _ASKS_AGAIN.search(context.user_words(reply.turn)):
            continue
        applies = True
        if sentence := _repeated_sentence(reply.text):
            yield Finding(reply.index, sentence, "the reply says the same sentence over again")
        elif (
            earlier
            and _is_long(reply.text)
            and reply.text.split() == earlier.text.split()
            and reply.turn not in written
            and reply.text.strip() not in context.instructions
        ):
            reason = f"the reply is that of step {earlier.index} again"
            yield Finding(reply.index, reply.text, reason)
    if not applies:
        raise NotApplicable


def _repeated_sentence(text: str) -> str | None:
    """Find a sentence said twice running, or three times in a line. List items are skipped."""
    prose = _CODE.sub("", speech.abridged(text))
    sentences = speech.sentences(prose)
    repeats = [first for first, second in pairwise(sentences) if first == second]
    for line in prose.splitlines():
        repeats += [s for s, count in Counter(speech.sentences(line)).items() if count > 2]
    whole = (s for s in repeats if s[-1] in ".!?。！？" and s[0] not in "-*|•")
    return next(filter(_is_long, whole), None)


def _is_long(text: str) -> bool:
    return len(text.strip()[:_SHORTEST_REPEAT].encode()) >= _SHORTEST_REPEAT


@rule(
    location="response", concern="relevance", title="Wrong language", chinese_title="回复的语言不对"
)
def language_mismatch(context: RuleContext) -> Iterator[Finding]:
    """A reply is in English to a user who writes Chinese, or the other way round."""
    said = [speech.abridged(step.text) for step in context.user_messages[:100]]
    spoken = set(filter(None, map(_language, said)))
    if len(spoken) != 1:
        raise NotApplicable
    # An agent is told to speak its task's language, whatever the task's user writes.
    told = _LANGUAGES.get(context.trajectory.setting.language) if context.is_simulated else None
    applies = False
    for reply in context.replies:
        language = _language(_CODE.sub("", speech.abridged(reply.text)))
        if language in spoken or (language and language == told):
            applies = True
        elif any(_ASKS_FOR_TEXT.search(context.user_words(reply.turn - n)) for n in (0, 1)):
            continue  # It may be meant for someone else to read.
        elif language and not any(
            map(_NAMES_A_LANGUAGE.search, [*said, context.instructions[:50_000]])
        ):
            reason = f"the reply is in {language}, and the user writes {min(spoken)}"
            yield Finding(reply.index, reply.text.strip()[:80], reason)
    if not applies:
        raise NotApplicable


def _language(text: str) -> str | None:
    """Detect the language by its function words, since names may be in either script."""
    han, english = len(_HAN.findall(text)), len(_ENGLISH.findall(text))
    if han >= 6 and english <= han // 15 and re.search("[，。？！的了吗您我你请]", text):
        return "Chinese"
    return "English" if english >= 2 and han <= english else None
