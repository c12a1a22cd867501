"""The domains that this service offers, and the tools of any combination of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from vitascope._domain import Domain, Tool, World
from vitascope._errors import InputError, unknown_name
from vitascope.v1 import trajectory_pb2 as pb


@dataclass(frozen=True)
class Toolset:
    world: type[World]
    tools: dict[str, Tool]
    descriptions: list[pb.Tool]


class Registry:
    def __init__(self, domains: Iterable[Domain]) -> None:
        self._domains = {domain.name: domain for domain in domains}
        self._toolsets: dict[tuple[frozenset[str], int], Toolset] = {}

    def toolset(self, names: Sequence[str], language: pb.Language.ValueType) -> Toolset:
        key = frozenset(names), language
        if key not in self._toolsets:
            self._toolsets[key] = self._combine(names, language)
        return self._toolsets[key]

    def _combine(self, names: Sequence[str], language: pb.Language.ValueType) -> Toolset:
        if language not in (pb.LANGUAGE_CHINESE, pb.LANGUAGE_ENGLISH):
            raise InputError("a world needs a language")
        for name in names or [""]:
            if name not in self._domains:
                raise InputError(unknown_name("domain", name, self._domains))
        # In the registry's order, so that the order of the names changes no prompt.
        domains = [domain for name, domain in self._domains.items() if name in names]
        tools = {name: tool for domain in domains for name, tool in domain.tools.items()}
        return Toolset(
            domains[0].world, tools, [tool.describe(language) for tool in tools.values()]
        )
