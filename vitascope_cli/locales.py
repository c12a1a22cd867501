"""Makes the command work under a locale that is not UTF-8."""

import io
import os
import sys
from contextlib import suppress

_WITHOUT_CHINESE = ("ascii", "iso8859-1")


def adapt_to_locale() -> None:
    if sys.getfilesystemencoding() in _WITHOUT_CHINESE and _has_utf8_arguments():
        # Only at its start can Python be told how arguments and file names are encoded.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal shows its locale's encoding. Files and pipes get the same bytes everywhere.
            is_local = stream.isatty() and stream.encoding != "ascii"
            stream.reconfigure(encoding=stream.encoding if is_local else "utf-8", errors="replace")


def _has_utf8_arguments() -> bool:
    with suppress(UnicodeDecodeError):
        return not b" ".join(map(os.fsencode, sys.orig_argv)).decode().isascii()
    return False
