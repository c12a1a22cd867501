"""Rules on single calls."""

from collections.abc import Iterator

from judge_service.signals.rules.record import Record
from judge_service.signals.rules.registry import Fault, rule
from vitascope.v1 import diagnosis_pb2 as dx


@rule(dx.LOCATION_TOOL, dx.CONCERN_RELIABILITY, "Unknown tool", "调用不存在的工具")
def unknown_tool(record: Record) -> Iterator[Fault | None]:
    """A call names a tool that was not offered."""
    offered = {tool.name for tool in record._trajectory.setting.tools}
    for step in record.steps if offered else ():
        if name := step.call.tool:
            yield None if name in offered else Fault(step, name, f"there is no tool {name}")
