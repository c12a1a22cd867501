"""Playing cases through the real world, scripted user, grader and rule signals."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import anyio

from judge_service.signals.context import RuleContext
from judge_service.signals.rules import built_in_rules, run_rules
from orchestrator.clients import Clients
from vitascope._grpc.rpc import open_channel
from vitascope._io.documents import read_yaml
from vitascope._llm import ModelCatalog
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.judge_pb2 import GradeTrajectoryRequest, JudgeConfig
from vitascope.v1.orchestrator_pb2 import Task
from vitascope_cli.hosting.stack import PEERS, Startup, hosting
from wording.cases import Case, played, starter_sources, task_of


class Result(NamedTuple):
    id: str
    is_right: bool
    outcome: Literal["right", "wrong", "undecided"]
    """Of the verdict."""
    detail: str
    findings: list[str]


async def measure(files: Sequence[Path], models: Path | None, judge: str) -> list[Result]:
    sources, results = starter_sources(), []
    config = JudgeConfig(evaluation_type=pb.EVALUATION_TYPE_TRAJECTORY)
    config.model.name = judge
    startup = Startup(ModelCatalog(models))
    async with hosting(PEERS, startup=startup) as address, open_channel(address) as channel:
        clients = Clients.over(channel, channel, channel)

        async def grade(case: Case, task: Task, trajectory: pb.Trajectory) -> None:
            request = GradeTrajectoryRequest(
                config=config, goal=task.user.goal, criteria=task.criteria, trajectory=trajectory
            )
            results.append(_result(case, task, trajectory, await clients.judge.grade(request)))

        async with anyio.create_task_group() as grading:
            for case in (case for file in files for case in read_yaml(file)):
                task = task_of(case, sources)
                grading.start_soon(grade, case, task, await played(clients, task, case))
    return sorted(results)


def _result(case: Case, task: Task, trajectory: pb.Trajectory, grade: pb.Grade) -> Result:
    signals = run_rules(RuleContext(trajectory, grade, task.criteria), built_in_rules())
    findings = [f"{f.signal}: {f.reason}" for signal in signals for f in signal.findings]
    detail = "; ".join(result.reason for result in grade.criteria if not result.met)
    if grade.verdict not in (pb.VERDICT_PASSED, pb.VERDICT_FAILED):
        return Result(case["id"], case["right"], "undecided", detail or grade.detail, findings)
    is_same = (grade.verdict == pb.VERDICT_PASSED) == case["right"]
    return Result(case["id"], case["right"], "right" if is_same else "wrong", detail, findings)
