"""Separating reasoning from words, for servers that leave both in a reply's text."""

import re

_WORD = r"(?:think(?:ing)?|thoughts?|reason(?:ing)?|scratchpad)"
_NAME = rf"(?:[a-z]+[:_])*{_WORD}(?:_[a-z]+)?"
_CHANNEL = r"(?:<\|start\|>assistant)?<\|channel\|>"
# Tags such as <think> and <seed:think>, special tokens, and Gemma's and gpt-oss's channels.
_OPENING = re.compile(
    rf"<{_NAME}>|\[THINK\]|◁think▷|<\|(?:begin_of_|start_)?{_WORD}(?:_start)?\|>"
    rf"|<\|channel>{_WORD}|{_CHANNEL}(?:analysis|commentary)[^<]*<\|message\|>",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    rf"</{_NAME}>|\[/THINK\]|◁/think▷|<\|(?:(?:end_of_|end_|/){_WORD}|{_WORD}_end)\|>"
    rf"|<channel\|>|(?:<\|end\|>)?{_CHANNEL}final[^<]*<\|message\|>|<\|end\|>(?={_CHANNEL})",
    re.IGNORECASE,
)
_WRAPPED_ANSWER = re.compile(
    r"<answer>(.*)</answer>|<\|begin_of_solution\|>(.*)<\|end_of_solution\|>|(.*)<\|return\|>",
    re.DOTALL,
)
_JSON_STARTS = ("{", "```")


def split_reasoning(text: str) -> tuple[str, str]:
    """Split a reply's text into its words and its reasoning.

    A block that was cut off never closes, and one that the chat template opened never opens.
    An answer in JSON is left whole, since it may quote such markup.
    """
    words, thoughts, rest = "", [], text.strip()
    while rest and (words or not _is_json(rest)):
        opening, closing = _OPENING.search(rest), _CLOSING.search(rest)
        if closing and not (opening and opening.start() < closing.start()):
            if words.strip():
                break
            thoughts.append(rest[: closing.start()])
        elif opening and (closing or not rest[: opening.start()].rpartition("\n")[2].strip()):
            words += rest[: opening.start()]
            thoughts.append(rest[opening.end() : closing.start() if closing else None])
        else:
            break
        rest = rest[closing.end() :].lstrip() if closing else ""
    words = (words + rest).strip()
    if thoughts and (wrapped := _WRAPPED_ANSWER.fullmatch(words)):
        words = wrapped[wrapped.lastindex or 0].strip()
    return words, "\n\n".join(filter(None, map(str.strip, thoughts)))


def _is_json(text: str) -> bool:
    return text.startswith(_JSON_STARTS) and text.endswith(("}", "```"))
