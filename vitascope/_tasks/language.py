"""Telling a task's language from its words."""

import re

from vitascope.v1.trajectory_pb2 import LANGUAGE_CHINESE, LANGUAGE_ENGLISH, Language

_CHINESE_CHARACTER = re.compile(r"[\u4e00-\u9fff]")
_LATIN_WORD = re.compile(r"[A-Za-z]+")


def language_of(text: str) -> Language.ValueType:
    is_chinese = len(_CHINESE_CHARACTER.findall(text)) > len(_LATIN_WORD.findall(text))
    return LANGUAGE_CHINESE if is_chinese else LANGUAGE_ENGLISH
