"""Rewriting English and Chinese number words as digits."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_SMALL.split())}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_UNIT = "|".join(_SMALL.split()[1:10])
_ABOVE_NINE = rf"(?:{_TENS.replace(' ', '|')})(?:[- ](?:{_UNIT}))?|{'|'.join(_SMALL.split()[10:])}"
_BELOW_100 = rf"(?:{_ABOVE_NINE}|{_UNIT}|zero)\b"
_BELOW_1000 = rf"(?:(?:a|{_BELOW_100}) hundred(?: (?:and )?{_BELOW_100})?|{_BELOW_100})"
_ENGLISH = re.compile(
    rf"\b(?:(?:a|{_BELOW_1000}) thousand(?: (?:and )?{_BELOW_1000})?|{_BELOW_1000})\b", re.I
)
_CLOCK = re.compile(rf"\b({_UNIT}|ten|eleven|twelve)[- ]({_ABOVE_NINE}|oh[- ](?:{_UNIT}))\b", re.I)

_PRONOUN = re.compile(r"\b(?:which|this|that|other|no) one\b", re.I)

_DIGITS = {digit: n for n, digit in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_POWERS = {"十": 10, "百": 100, "千": 1000, "万": 10_000}
_RUN = "[零〇一二两三四五六七八九十百千万]"
# Elsewhere these characters are parts of words, as in 一起, 十分 and 千万.
_CHINESE = re.compile(
    rf"(?<![第\d])(?:(?<=[点月]){_RUN}{{1,3}}(?<!点一)"
    rf"|(?![百千万]){_RUN}{{1,12}}(?=[点月日号位人个名份杯张件盒瓶袋支晚间桌元块周天刻寸米岁])"
    rf"|(?=[一二两三四五六七八九][十百千万]|十[一二三四五六七八九]){_RUN}{{2,12}})"
)
# 一点 is "a little" unless it is plainly a time.
_A_LITTLE = re.compile(rf"(?<![十午晨])一(?=点(?![半钟整\d]|{_RUN}{{2}}))")
_HIDDEN_ONE = "壹"


def as_digits(text: str) -> str:
    text = _CLOCK.sub(lambda found: f"{_english(found[1])}:{_english(found[2]):02}", text)
    text = _PRONOUN.sub(lambda found: found[0][:-3] + "it", text)
    text = _ENGLISH.sub(lambda found: str(_english(found[0])), text)
    if text.isascii():
        return text
    text = _A_LITTLE.sub(_HIDDEN_ONE, text).replace("俩", "2个").replace("仨", "3个")
    return _CHINESE.sub(lambda found: str(_chinese(found[0])), text)


def _english(words: str) -> int:
    total = part = 0
    for word in re.split("[- ]", words.casefold()):
        if word == "hundred":
            part = (part or 1) * 100
        elif word == "thousand":
            total, part = (part or 1) * 1000, 0
        else:
            part += _WORDS.get(word, 0)
    return total + part


def _chinese(words: str) -> int:
    """Parse a number. A last digit with no 零 before it is one power down: 四百二 is 420."""
    total = digit = 0
    last_power = 10
    for word in words:
        if word == "万":
            total, digit, last_power = (total + digit) * _POWERS[word], 0, _POWERS[word]
        elif word in _POWERS:
            total, digit, last_power = total + (digit or 1) * _POWERS[word], 0, _POWERS[word]
        else:
            digit = digit * 10 + _DIGITS[word]
            last_power = last_power if _DIGITS[word] else 10
    return total + digit * last_power // 10
