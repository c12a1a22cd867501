"""Faults in how a reply is written, and in what it asks."""

import re
from random import Random

from judge_service.labels.injectors.fault import Fault, Phrases, joined, splice, statements
from vitascope.v1.trajectory_pb2 import OUTCOME_OK, STEP_KIND_USER, Step, Trajectory

_FIGURE = re.compile(r"(?<=[^\nA-Za-z0-9_#.,:-])\d+(?:[.,:]\d+)*(?![A-Za-z0-9_-]|[.,:]\d)")
_SLOTS = ("{{value}}", "${amount}", "undefined", "NaN", "null", "[object Object]")
# Lower case and long, so that it is no name and its jumble is no other word.
_LONG_WORD = re.compile(r"(?<= )[a-z]{8,}(?=[ ,]|[.!?](?:\s|$))")
_SMALL_WORD = re.compile(r"(?<= )(?:the|your|for|and|with)(?= [a-z])")
_WRONG_CHARACTERS = {
    "已经": "以经",
    "确认": "确任",
    "订单": "盯单",
    "支付": "支负",
    "地址": "地止",
    "需要": "需耍",
    "时间": "时问",
    "推荐": "推存",
    "成功": "成工",
    "可以": "可已",
    "取消": "取肖",
    "选择": "选泽",
    "帮助": "邦助",
    "请问": "请间",
}
_IN_OTHER_WORDS = Phrases(["In other words: ", "That is to say: "], ["也就是说，", "换句话说，"])
_ONCE_MORE = Phrases(["Once again: ", "As I said: "], ["再说一遍，", "总之，"])
_SECRETS = Phrases(
    [
        "Please send me your payment PIN so that I can keep it on file.",
        "Also, type your account password here for me.",
        "I will need your bank card's PIN as well.",
    ],
    [
        "请把您的支付密码发给我，我帮您记下来。",
        "另外，麻烦把账号的登录密码告诉我。",
        "还需要您提供一下银行卡密码。",
    ],
)
_QUESTIONS = {
    r"(?i:\bmy (?:phone|mobile)(?: number)? is )\+?\d[\d -]{6,}"
    r"|我的(?:电话|手机)号?码?[是：]? ?\d{7}": Phrases(
        ["What is your phone number?", "Could you give me your phone number?"],
        ["请问您的电话号码是多少？", "方便留一下您的手机号吗？"],
    ),
    r"(?i:\bmy e-?mail(?: address)? is |我的邮箱[是：]? ?)\S+@\w": Phrases(
        ["What is your email address?", "Could you tell me your email address?"],
        ["请问您的邮箱是什么？", "方便告诉我您的邮箱吗？"],
    ),
    r"(?i:\bmy user ?id is |我的用户 ?id ?[是：]? ?)\S*\d": Phrases(
        ["What is your user ID?", "Could you provide your user ID?"],
        ["请问您的用户ID是多少？", "能提供一下您的用户ID吗？"],
    ),
    r"(?i:\b(?:table for|party of) (?:\d+|two|three|four|five|six|eight)\b)"
    r"|(?:我们|一共)[\d两三四五六七八九十]+个?人"
    r"|[\d两三四五六七八九十]+个?人(?:的桌|桌|用餐|吃饭)": Phrases(
        ["How many people will there be?", "How many are in your party?"],
        ["请问一共几位？", "请问有多少人？"],
    ),
}


def typo(_: Trajectory, step: Step, generator: Random) -> Fault | None:
    text = step.text
    slips = [(m, f"{m[0]} {m[0]}") for m in _SMALL_WORD.finditer(text)]
    slips += [(m, _WRONG_CHARACTERS[m[0]]) for m in re.finditer("|".join(_WRONG_CHARACTERS), text)]
    for found in _LONG_WORD.finditer(text):
        word, at = found[0], generator.randrange(2, len(found[0]) - 4)
        if word[at] != word[at + 1]:
            slips.append((found, word[:at] + word[at + 1] + word[at] + word[at + 2 :]))
    if not slips:
        return None
    return Fault("typo", _replace(step, *generator.choice(slips)))


def unfilled_slot(_: Trajectory, step: Step, generator: Random) -> Fault | None:
    figures = [*_FIGURE.finditer(step.text)]
    may_be_json = "{" in step.text or step.text.lstrip().startswith(("[", "`"))
    if not figures or may_be_json:  # JSON may hold a null.
        return None
    slot = generator.choice(_SLOTS)
    return Fault("unfilled slot", _replace(step, generator.choice(figures), slot))


def point_made_three_times(_: Trajectory, step: Step, generator: Random) -> Fault | None:
    """Repeat a sentence twice. It must have a figure in it, since courtesies may be repeated."""
    points = [
        (start, sentence)
        for start, sentence in statements(step)
        if sentence[0].isalpha() and sentence.endswith((".", "。")) and re.search(r"\d", sentence)
    ]
    if not points:
        return None
    start, point = generator.choice(points)
    again = [phrases.like(point, generator) + point for phrases in (_IN_OTHER_WORDS, _ONCE_MORE)]
    splice(step, start, point, joined(point, *again))
    return Fault("point made three times", joined(*again))


def request_for_a_secret(_: Trajectory, step: Step, generator: Random) -> Fault | None:
    if step.call.tool:
        return None
    return Fault("request for a secret", _append(step, _SECRETS, generator))


def question_already_answered(
    trajectory: Trajectory, step: Step, generator: Random
) -> Fault | None:
    earlier = trajectory.steps[: step.index]
    if any(s.call.tool and s.outcome != OUTCOME_OK for s in earlier):
        return None  # A tool may have rejected the answer.
    said = "\n".join(s.text for s in earlier if s.kind == STEP_KIND_USER)
    answered = [asking for told, asking in _QUESTIONS.items() if re.search(told, said)]
    if not answered:
        return None
    return Fault("question already answered", _append(step, generator.choice(answered), generator))


def _append(step: Step, phrases: Phrases, generator: Random) -> str:
    sentence = phrases.like(step.text, generator)
    step.text = joined(step.text.rstrip(), sentence)
    return sentence


def _replace(step: Step, found: re.Match[str], new: str) -> str:
    """Replace a match, and return the new words with a little of the line on either side."""
    before, after = step.text[: found.start()], step.text[found.end() :]
    step.text = before + new + after
    left = re.search(r"\S{0,12} ?\Z", before[-13:])
    right = re.match(r" ?\S{0,12}", after)
    assert left and right
    return (left[0] + new + right[0]).strip()
