"""What people write in a sheet's headings and as its labels."""

import re
import unicodedata

_MEANINGS = {
    word: meaning
    for meaning, words in {
        "pass": "pass passed passes p met 通过 通過 合格 满足",
        "fail": "fail failed fails f unmet notmet 不通过 未通过 不通過 未通過 不合格 不满足 失败",
        "n.a.": "na notapplicable 不适用 不適用",
        "unsure": "unsure notsure uncertain unclear skip ? 不确定 不確定 存疑",
    }.items()
    for word in words.split()
}
_AMBIGUOUS = re.compile("yes|no|y|n|true|false|t|0|1|10|00|x|是|否|对|错|有|无|✓|✔|√|✗|×")
_FIELDS = {
    word: name
    for name, words in {
        "id": "id 编号",
        "labeller": "labeller labeler annotator 标注人 标注者 标注员",
        "label": "labels label 标签",
        "step": "steps step 步骤",
        "quote": "quote 引文",
        "note": "notes note comments comment 备注",
    }.items()
    for word in words.split()
}
_FIELD = f"(?P<field>{'|'.join(_FIELDS)})"
_HEADINGS = [
    re.compile(rf"{_FIELD}(?![a-z])[\W_]*(?P<who>.*?)[\W_]*", re.IGNORECASE),
    re.compile(rf"(?P<who>.+?)(?:'s|的)?[\W_]*(?<![a-z]){_FIELD}", re.IGNORECASE),
]
_LONGEST_HEADING = 80

Column = tuple[str, str]
"""What it holds, and whose it is if it says."""


def meaning_of(label: str) -> str | None:
    return _MEANINGS.get(bare(label))


def is_ambiguous(label: str) -> bool:
    """Whether it could answer "does it pass?" as well as "is there a fault?"."""
    return bool(_AMBIGUOUS.fullmatch(bare(label)))


def is_header(row: list[str]) -> bool:
    columns = [column for heading in row if (column := column_of(heading))]
    return ("id", "") in columns and any(name == "label" for name, _ in columns)


def column_of(heading: str) -> Column | None:
    heading = heading.removeprefix("ï»¿")  # The byte order mark, opened as Latin-1 and saved.
    if len(heading) <= _LONGEST_HEADING:
        for pattern in _HEADINGS:
            if found := pattern.fullmatch(tidy(heading).strip('"')):
                who = "" if _lists_the_labels(found["who"]) else found["who"].casefold()
                return _FIELDS.get(found["field"].lower(), ""), who
    return None


def tidy(text: str) -> str:
    visible = re.sub("[\u200b-\u200f\ufeff]", "", unicodedata.normalize("NFKC", text))
    return " ".join(visible.split()).lstrip("'")


def bare(text: str) -> str:
    return re.sub(r"[ ./_。!-]", "", tidy(text).casefold())


def _lists_the_labels(text: str) -> bool:
    """Whether it only lists the labels, as in the heading `label (pass/fail)`."""
    return {"pass", "fail"} <= set(map(meaning_of, re.findall(r"\w+", text)))
