"""A domain: one kind of world, and the tools that work on it."""

from collections.abc import Callable
from typing import Literal, TypeVar

from vitascope._domain.tool import Fact, Text, Tool
from vitascope._domain.world import World
from vitascope.v1.trajectory_pb2 import ToolKind

_Function = TypeVar("_Function", bound=Callable[..., object])


class Domain:
    def __init__(self, name: str, world: type[World], *, includes: "Domain | None" = None) -> None:
        """`includes` is a domain whose tools this one offers too."""
        self.name = name
        self.world = world
        self._includes = includes
        self._tools: dict[str, Tool] = {}

    @property
    def tools(self) -> dict[str, Tool]:
        return self._tools | (self._includes.tools if self._includes else {})

    def tool(
        self,
        kind: Literal["read", "write", "general"],
        purpose: Text,
        *,
        after: Text,
        needs: tuple[Fact, ...] = (),
        gives: tuple[Fact, ...] = (),
        irreversible: bool = False,
        name: str | None = None,
    ) -> Callable[[_Function], _Function]:
        """Make a function a tool. It takes the world, then the agent's arguments.

        The agent is shown what it returns: text as it is, a list one entry to a line, and
        anything else as JSON.
        """

        def register(function: _Function) -> _Function:
            tool = Tool(
                name=name or function.__name__,
                function=function,
                kind=ToolKind.Value(f"TOOL_KIND_{kind.upper()}"),
                purpose=purpose,
                after=after,
                needs=needs,
                gives=gives,
                irreversible=irreversible,
            )
            self._tools[tool.name] = tool
            return function

        return register
