"""The parts of `vitascope.domain`."""

TOOL_TIMEOUT_SECONDS = 120
