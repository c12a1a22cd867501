"""Readers for what other tools have recorded. A module here that has a `FORMAT` is one."""

from vitascope._formats.reading import Imported, read_logs
from vitascope._formats.records import Problem

__all__ = ["Imported", "Problem", "read_logs"]
