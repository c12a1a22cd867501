"""Readers for what other tools have recorded. A module here that has a `FORMAT` is one."""

from orchestrator.importers.reading import Imported, read_logs
from orchestrator.importers.records import Problem

__all__ = ["Imported", "Problem", "read_logs"]
