"""A team's own domains, from Python files and from installed packages' entry points."""

import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from pydantic.json_schema import JsonSchemaMode

from vitascope._core.errors import InputError
from vitascope._core.text import fingerprint
from vitascope.domain import Domain, World
from vitascope.v1.trajectory_pb2 import LANGUAGE_ENGLISH
from world_service.sources import Sources, noting_files

ENTRY_POINT_GROUP = "vitascope.domains"


def load_domains(files: Sequence[Path]) -> dict[Domain, Sources]:
    domains = {domain: sources for file in files for domain, sources in _from_file(file).items()}
    for entry_point in entry_points(group=ENTRY_POINT_GROUP):
        with _blamed_on(entry_point.value), noting_files() as used:
            domain = _checked(entry_point.load())
        domains.setdefault(domain, Sources(None, {entry_point.module, *_modules_of(domain)}, used))
    return domains


def _from_file(file: Path) -> dict[Domain, Sources]:
    # Under a name of its own, so that a file called `calendar.py` hides no other module.
    spec = spec_from_file_location(f"_vitascope_domain_{fingerprint(str(file.resolve()))}", file)
    if not (spec and spec.origin and file.is_file()):
        raise InputError(f"{file}: not a Python file")
    module = sys.modules[spec.name] = module_from_spec(spec)
    with _blamed_on(str(file), spec.origin), noting_files() as used:
        # From its text, since Python's cache misses an edit within a second of the last one.
        exec(compile(file.read_bytes(), spec.origin, "exec"), vars(module))
        domains = [_checked(value) for value in vars(module).values() if isinstance(value, Domain)]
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
    """The state is dumped and read back after a write, which would reset an excluded field."""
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


@contextmanager
def _blamed_on(source: str, file_name: str | None = None) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == file_name]
        where = f"{source}:{lines[-1]}" if lines else source
        cause = (
            "it called sys.exit()" if isinstance(error, SystemExit) and not error.code else error
        )
        raise InputError(f"{where}: {type(error).__name__}: {cause}") from None
