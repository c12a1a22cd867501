"""What a domain is written with: typed records, and functions that become tools."""

from vitascope._domain.domain import Domain
from vitascope._domain.tool import Fact, Text, Tool
from vitascope._domain.world import Record, Refusal, ToolError, World

__all__ = ["Domain", "Fact", "Record", "Refusal", "Text", "Tool", "ToolError", "World"]
