"""Describing in one line what a plug-in's code raised, and where."""

import traceback
from pathlib import Path

from pydantic import ValidationError

from vitascope._core.errors import validation_message
from vitascope._core.redaction import hide
from vitascope._core.text import shorten, well_formed
from vitascope._plugins.sources import is_local

_LONGEST_CAUSE = 500


class BadResult(Exception):
    """A tool or a rule returned, but what it did or gave back cannot be used."""


def describe_crash(error: BaseException) -> str:
    if isinstance(error, BadResult):
        return well_formed(str(error))
    message = validation_message(error) if isinstance(error, ValidationError) else str(error)
    # A back end's error tends to quote its address, and this text is stored.
    cause = shorten(hide(message, ()), _LONGEST_CAUSE)
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_local(Path(f.filename))]
    where = f" ({Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""
    return well_formed(f"{type(error).__name__}{': ' if cause else ''}{cause}{where}")
