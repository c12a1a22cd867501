"""The places of the location-by-concern grid, and a run's results at each."""

from bisect import bisect_left

from vitascope._core import enums
from vitascope.v1.diagnosis_pb2 import SIGNAL_KIND_MODEL, Concern, Location, Signal
from vitascope.v1.orchestrator_pb2 import GridCell, Report

_LOCATIONS = ("thinking", "tool", "response")
_CONCERNS = ("relevance", "factuality", "timeliness", "reliability", "planning")
_OUTSIDE = ("guardrail", "user_wise")
PLACES = (*(f"{row}.{column}" for row in _LOCATIONS for column in _CONCERNS), *_OUTSIDE)
_SHADE_LIMITS = (0, 0.05, 0.15, 0.3, 0.5)


class HeatMap:
    locations, concerns, outside = _LOCATIONS, _CONCERNS, _OUTSIDE

    def __init__(self, report: Report) -> None:
        self.cells = {place_of(cell): cell for cell in report.grid}
        self.has_uncalibrated = any(
            signal.kind == SIGNAL_KIND_MODEL and not signal.calibrated
            for signal in report.run.signals
        )

    @staticmethod
    def shade(share: float) -> int:
        """Return a share's shade, 0 only for none. The steps are fixed, so that maps read alike."""
        return bisect_left(_SHADE_LIMITS, abs(share))


def place_of(at: Signal | GridCell) -> str:
    """Name a place, such as `tool.factuality`, or `guardrail`."""
    return place_named(enums.label(Location, at.location), enums.label(Concern, at.concern))


def place_named(location: str, concern: str | None) -> str:
    return location if location in _OUTSIDE else f"{location}.{concern}"
