"""What `tasks stats` found."""

from collections.abc import Sequence
from statistics import fmean

from orchestrator.task_tools.complexity import DIMENSIONS
from orchestrator.task_tools.tool_graph import ToolGraph
from vitascope._formats.results.report_json import task_json
from vitascope.v1.orchestrator_pb2 import Task
from vitascope_cli.render.terminal import print_json, print_table, say
from vitascope_cli.render.wording import percent, plural


def show_stats(
    measured: Sequence[tuple[Task, dict[str, float]]], graph: ToolGraph, *, as_json: bool
) -> None:
    def spread(name: str) -> dict[str, float]:
        values = [measures[name] for _, measures in measured]
        return {"mean": fmean(values), "min": min(values), "max": max(values)}

    spreads = {
        dimension: {name: spread(name) for name in names} for dimension, names in DIMENSIONS.items()
    }
    if as_json:
        size = {"nodes": len(graph.tools), "edges": len(graph.edges), "density": graph.density}
        by_task = [task_json(task.key) | measures for task, measures in measured]
        return print_json({"tasks": len(measured), "graph": size, **spreads, "by_task": by_task})
    say(
        f"{plural(len(measured), 'task')}. Their tool graph has {len(graph.tools)} tools and "
        f"{len(graph.edges)} edges, a density of {percent(graph.density)}.\n"
    )
    rows = [
        (dimension, name, *(f"{round(value, 2):g}" for value in values.values()))
        for dimension, by_name in spreads.items()
        for name, values in by_name.items()
    ]
    return print_table(["Dimension", "Measure", "Mean", "Least", "Most"], rows, text_columns=2)
