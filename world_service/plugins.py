"""Loading plug-in domains from Python files and from installed packages' entry points."""

from collections.abc import Sequence
from importlib.metadata import entry_points
from pathlib import Path

from pydantic.json_schema import JsonSchemaMode

from vitascope._core.errors import InputError
from vitascope._plugins.loading import blamed_on, run_file
from vitascope._plugins.sources import Sources, noting_files
from vitascope.domain import Domain, World
from vitascope.v1.trajectory_pb2 import LANGUAGE_ENGLISH

ENTRY_POINT_GROUP = "vitascope.domains"


def load_domains(files: Sequence[Path]) -> dict[Domain, Sources]:
    domains = {domain: sources for file in files for domain, sources in _from_file(file).items()}
    for entry_point in entry_points(group=ENTRY_POINT_GROUP):
        with blamed_on(entry_point.value), noting_files() as used:
            domain = _checked(entry_point.load())
        domains.setdefault(domain, Sources(None, {entry_point.module, *_modules_of(domain)}, used))
    return domains


def _from_file(file: Path) -> dict[Domain, Sources]:
    with noting_files() as used:
        values = run_file(file).values()
        with blamed_on(str(file), str(file.absolute())):
            domains = [_checked(value) for value in values if isinstance(value, Domain)]
    if not domains:
        raise InputError(f"{file}: defines no Domain")
    modules = {name for domain in domains for name in _modules_of(domain)}
    return dict.fromkeys(domains, Sources(file, modules, used))


def _modules_of(domain: Domain) -> set[str]:
    parts = [domain._world, *(tool.function for tool in domain._tools.values())]
    return {part.__module__ for part in parts}


def _checked(domain: object) -> Domain:
    """Build its schemas now, so that a mistake in them is reported as the plug-in's."""
    if not isinstance(domain, Domain):
        raise TypeError("it is not a Domain")
    _require_whole_dump(domain._world)
    for tool in domain._tools.values():
        tool.describe(LANGUAGE_ENGLISH)
    return domain


def _require_whole_dump(world: type[World]) -> None:
    # The state is dumped and read back after a write, which would reset an excluded field.
    read = _fields_by_model(world, "validation")
    for model, dumped in _fields_by_model(world, "serialization").items():
        if excluded := read.get(model, set()) - dumped:
            raise TypeError(
                f"the field {model}.{min(excluded)} is excluded from the state. To hide it from "
                "the agent, leave it out of what the tools return"
            )


def _fields_by_model(world: type[World], mode: JsonSchemaMode) -> dict[str, set[str]]:
    schema = world.model_json_schema(by_alias=False, mode=mode)
    models = {world.__name__: schema} | schema.get("$defs", {})
    return {name: set(of["properties"]) for name, of in models.items() if "properties" in of}
