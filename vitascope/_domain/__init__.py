"""The parts of `vitascope.domain`."""
