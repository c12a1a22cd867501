"""Prompts are Jinja files in a package's `prompts` folder, named `NAME.LANGUAGE.md`."""

from datetime import datetime
from functools import cached_property
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from vitascope._core import enums
from vitascope._core.errors import InputError
from vitascope._core.text import fingerprint
from vitascope.v1.trajectory_pb2 import LANGUAGE_CHINESE, LANGUAGE_ENGLISH, Language

_WEEKDAYS = {
    LANGUAGE_CHINESE: [f"星期{day}" for day in "一二三四五六日"],
    LANGUAGE_ENGLISH: [
        f"{day}day" for day in ("Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur", "Sun")
    ],
}


class Prompts:
    def __init__(self, package: str) -> None:
        self._loader = PackageLoader(package, "prompts")
        self._environment = Environment(
            loader=self._loader,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._environment.filters["quoted"] = quoted

    def render(self, name: str, language: Language.ValueType, **values: Any) -> str:
        if language not in _WEEKDAYS:
            raise InputError("a language is required")
        template = self._environment.get_template(f"{name}.{enums.label(Language, language)}.md")
        return template.render(values).strip()

    @cached_property
    def fingerprint(self) -> str:
        names = self._loader.list_templates()
        return fingerprint(*(self._loader.get_source(self._environment, n)[0] for n in names))


def quoted(text: str) -> str:
    """Mark each line as a quotation, so that no text can pass for a part of the prompt."""
    return "\n".join(f"> {line}" for line in text.splitlines())


def spoken_time(current_time: str, language: Language.ValueType) -> str:
    """A world's clock as the tools spell times, with the weekday."""
    moment = datetime.fromisoformat(current_time)
    return f"{moment.isoformat(' ', 'seconds')} ({_WEEKDAYS[language][moment.weekday()]})"
