"""Cuts a text where findings quote it."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from vitascope.v1.diagnosis_pb2 import Finding


class Piece(NamedTuple):
    text: str
    mark: Literal["", "fault", "recovered"] = ""


def highlighted(text: str, findings: Sequence[Finding]) -> list[Piece]:
    """Cut `text` into marked pieces. Where quotes overlap, a fault beats a recovered one."""
    spans = [(span, f.recovered) for f in findings if (span := _locate(f.quote, text))]
    cuts = sorted({0, len(text), *(end for span, _ in spans for end in (span.start, span.stop))})
    pieces = []
    for start, stop in pairwise(cuts):
        if recovered := [recovered for span, recovered in spans if start in span]:
            pieces.append(Piece(text[start:stop], "recovered" if all(recovered) else "fault"))
        else:
            pieces.append(Piece(text[start:stop]))
    return pieces


def _locate(quote: str, text: str) -> range | None:
    """Find a quote. As when it was checked, spacing and the width of punctuation may differ."""
    if not quote.strip():
        return None
    if (start := text.find(quote)) >= 0:
        return range(start, start + len(quote))
    wanted, _ = _squeezed(quote)
    squeezed, places = _squeezed(text)
    start = squeezed.find(wanted)
    return range(places[start], places[start + len(wanted) - 1] + 1) if start >= 0 else None


def _squeezed(text: str) -> tuple[str, list[int]]:
    """Return the text without spaces, and where each of its characters came from."""
    kept = [
        (part, place)
        for place, character in enumerate(text)
        for part in unicodedata.normalize("NFKD", character)
        if not part.isspace()
    ]
    return "".join(part for part, _ in kept), [place for _, place in kept]
