"""Two runs, paired by task."""

from vitascope._analysis.comparability import require_pairable
from vitascope._core import enums
from vitascope._core.text import Json
from vitascope.client import AsyncClient
from vitascope.v1.orchestrator_pb2 import TaskKey
from vitascope.v1.trajectory_pb2 import LANGUAGE_UNSPECIFIED, Language
from vitascope_cli.viewer.heat_map import HeatMap, place_named
from vitascope_cli.viewer.links import Query
from vitascope_cli.viewer.rendering import Page
from vitascope_cli.viewer.run_page import causes_by_kind


async def compare_page(client: AsyncClient, query: Query) -> Page:
    names = query.required("base"), query.required("candidate")
    reports = [await client.report(name) for name in names]
    unlike = require_pairable(*reports, force=True)
    values = {"reports": reports, "unlike": unlike, "runs": (await client.runs())[::-1]}
    if unlike and not query["force"]:
        return Page("compare", values | {"found": None})
    found = await client.compare(*names, force=True)
    titled = causes_by_kind(reports[0]) | causes_by_kind(reports[1])
    changes = {place_named(g["location"], g["concern"]): g for g in found.signal_groups}
    shown = {"found": found, "task_key": _task_key, "causes": titled, "changes": changes}
    return Page("compare", values | shown | {"heats": list(map(HeatMap, reports))})


def _task_key(task: Json) -> TaskKey:
    language = enums.parse(Language, task["language"]) if task["language"] else LANGUAGE_UNSPECIFIED
    return TaskKey(suite=task["suite"], language=language, id=task["task_id"])
