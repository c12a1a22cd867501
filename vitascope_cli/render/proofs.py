"""What `tasks check` found."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

from orchestrator.task_tools.validation import Validation
from vitascope._core.text import shorten
from vitascope._formats.results.report_json import task_json
from vitascope.v1.orchestrator_pb2 import Task
from vitascope_cli.render.terminal import print_json, say
from vitascope_cli.render.wording import plural

_LONGEST_LIST = 300


def show_proofs(proofs: Sequence[tuple[Task, Validation]], *, as_json: bool) -> None:
    if as_json:
        return print_json(
            [{"id": task.key.id} | task_json(task.key) | asdict(proof) for task, proof in proofs]
        )
    unproven: dict[str, list[str]] = defaultdict(list)
    for task, proof in proofs:
        if proof.status == "unsound":
            say(f"unsound   {task.key.id} ({task.origin})", "red")
            for reason in proof.reasons:
                say(f"          {reason}")
        elif proof.status == "unproven":
            unproven[proof.reasons[0]].append(task.key.id)
        elif proof.also_accepted:
            say(f"sound     {task.key.id}, which also accepts {', '.join(proof.also_accepted)}")
    for reason, ids in unproven.items():
        say(f"unproven  {shorten(', '.join(ids), _LONGEST_LIST)}", "yellow")
        say(f"          {reason}")
    statuses = [proof.status for _, proof in proofs]
    counts = ", ".join(
        f"{statuses.count(status)} {status}" for status in ("sound", "unsound", "unproven")
    )
    tried = sum(proof.mistakes_tried for _, proof in proofs)
    return say(
        f"{plural(len(proofs), 'task')}: {counts}. {plural(tried, 'mistaken agent')} tried.", "bold"
    )
