"""The regular expressions that task files give.

They run on pydantic's engine, which takes linear time. With `re`, one careless pattern could hold
up every trial in the judge service.
"""

from functools import lru_cache

from pydantic_core import SchemaError, SchemaValidator, core_schema

_LONGEST = 1000


def matches(pattern: str, text: str) -> bool:
    """Whether the pattern matches anywhere in `text`."""
    return _compiled(pattern).isinstance_python(text)


def checked_pattern(pattern: object) -> str:
    if not (isinstance(pattern, str) and 0 < len(pattern) <= _LONGEST):
        raise ValueError(f"expected a regular expression, as text of 1 to {_LONGEST:,} characters")
    try:
        _compiled(pattern)
    except SchemaError as error:
        cause = str(error).splitlines()[-1].strip().removeprefix("error: ")
        raise ValueError(f"{pattern!r} is no usable regular expression: {cause}") from None
    return pattern


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> SchemaValidator:
    return SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex"))
