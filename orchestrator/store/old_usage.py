"""The cost of an agent in its own server, in trials that were stored before it could be unknown.

Tokens that came with no cost were stored as if free. They are marked as each trial is read.
"""

from vitascope._core.usage import mark_if_unpriced
from vitascope.v1.orchestrator_pb2 import Run, Trial
from vitascope.v1.trajectory_pb2 import STEP_KIND_USER, Trajectory


def reports_own_usage(run: Run) -> bool:
    return "://" in run.settings.agent.kind


def with_unpriced_marked(summary: bytes) -> bytes:
    trial = Trial.FromString(summary)
    if trial.usage.agent.HasField("cost_usd"):
        return summary
    mark_if_unpriced(trial.usage.agent)
    return trial.SerializeToString()


def mark_unpriced_steps(trajectory: Trajectory) -> None:
    for step in trajectory.steps:
        if step.kind != STEP_KIND_USER:
            mark_if_unpriced(step.usage)
