"""The audit of simulated users, against the failures that people blamed on the user in AgentRx."""

import argparse
import json
from contextlib import aclosing
from pathlib import Path

import anyio

from judge_service.grading.user_audit import UserAuditor
from vitascope._formats.reading import read_logs
from vitascope._llm import ModelCatalog, ModelPool
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.judge_pb2 import GradeTrajectoryRequest


async def lapses(log: Path, catalog: ModelCatalog, judge: str) -> dict[str, list[str]]:
    """By task, of which the log has one run each."""
    submission = read_logs([log]).submission
    goals = {task.key.id: task.user.goal for task in submission.tasks}
    auditors = {}
    async with aclosing(ModelPool(catalog)) as pool, anyio.create_task_group() as audits:
        model = await pool.get(pb.ModelChoice(name=judge))
        for trial in submission.imported:
            request = GradeTrajectoryRequest(goal=goals[trial.task.id], trajectory=trial.trajectory)
            auditors[trial.task.id] = UserAuditor(model, request)
            audits.start_soon(auditors[trial.task.id].finish)
    return {
        id_: [f"{duty.id}: {duty.reason}" for duty in auditor.audit.duties if not duty.met]
        for id_, auditor in auditors.items()
    }


def blamed_on_user(labels: Path) -> dict[str, bool]:
    """For each failed run, whether its root cause is the user's."""
    return {
        str(label["trajectory_id"]): "user" in failure["failed_agent"].lower()
        for label in json.loads(labels.read_text(encoding="utf-8"))
        for failure in label["failures"]
        if str(failure["failure_id"]) == str(label["root_cause"]["failure_id"])
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="AgentRx's runs on τ-bench retail")
    parser.add_argument("labels", type=Path, help="its ground truth")
    parser.add_argument("--models", type=Path, help="the models file")
    parser.add_argument("--evaluator-llm", required=True)
    options = parser.parse_args()
    found = anyio.run(lapses, options.log, ModelCatalog(options.models), options.evaluator_llm)
    blamed = blamed_on_user(options.labels)
    groups = {True: "failed, by the user's fault", False: "failed otherwise", None: "passed"}
    for label, name in groups.items():
        runs = {id_: found[id_] for id_ in found if blamed.get(id_) is label}
        print(f"{name}: a lapse in {sum(map(bool, runs.values()))} of {len(runs)}")
        for id_ in (id_ for id_ in runs if runs[id_] or label):
            print(f"  {id_}: {' '.join(runs[id_]) or 'none found'}")


if __name__ == "__main__":
    main()
