"""Which tools depend on which, from the facts that they declare."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from vitascope.v1.trajectory_pb2 import Tool


class ToolGraph:
    def __init__(self, tools: Sequence[Tool]) -> None:
        self.tools = {tool.name: tool for tool in tools}

    @cached_property
    def edges(self) -> list[tuple[str, str]]:
        """From a tool that gives a fact to another that needs it."""
        return [
            (giver.name, taker.name)
            for giver in self.tools.values()
            for taker in self.tools.values()
            if giver is not taker and not set(giver.gives).isdisjoint(taker.needs)
        ]

    @property
    def density(self) -> float:
        size = len(self.tools)
        return len(self.edges) / (size * (size - 1)) if size > 1 else 0

    def chain_length(self, used: Sequence[str]) -> int:
        """The longest chain among `used`, taken in order, in which each feeds a later one."""
        edges, lengths = set(self.edges), dict[str, int]()
        for tool in used:
            fed_by = [length for earlier, length in lengths.items() if (earlier, tool) in edges]
            lengths.setdefault(tool, 1 + max(fed_by, default=0))
        return max(lengths.values(), default=0)

    def with_prerequisites(self, wanted: Iterable[str]) -> list[str]:
        """`wanted` in order, each after tools that give what it needs.

        Of several that give a fact, the one that gives least else is taken: a search for stores,
        say, and not a list of every past order.
        """
        order: list[str] = []
        begun: set[str] = set()

        def add(tool: Tool) -> None:
            begun.add(tool.name)
            for fact in tool.needs:
                if not any(fact in self.tools[name].gives for name in order):
                    givers = [
                        t for t in self.tools.values() if fact in t.gives and t.name not in begun
                    ]
                    if givers:
                        add(min(givers, key=lambda t: (len(t.needs) + len(t.gives), t.name)))
            order.append(tool.name)

        for name in wanted:
            if name in self.tools and name not in begun:
                add(self.tools[name])
        return order

    def as_mermaid(self) -> str:
        ids = {name: f"t{number}" for number, name in enumerate(self.tools)}
        nodes = (f'    {ids[name]}["{name}"]' for name in self.tools)
        edges = (f"    {ids[giver]} --> {ids[taker]}" for giver, taker in self.edges)
        return "\n".join(["flowchart LR", *nodes, *edges]) + "\n"
