"""Which split of the gold labels a task or query belongs to."""

import unicodedata
from collections.abc import Iterable
from hashlib import sha256
from itertools import takewhile

from vitascope._core import enums
from vitascope._core.errors import InputError
from vitascope._core.text import fingerprint
from vitascope.v1 import reference_pb2 as pb
from vitascope.v1.orchestrator_pb2 import Trial
from vitascope.v1.trajectory_pb2 import STEP_KIND_TOOL, STEP_KIND_USER, VERDICT_UNGRADED

_UPPER_BOUNDS = {pb.SPLIT_TRAINING: 0.6, pb.SPLIT_CALIBRATION: 0.75, pb.SPLIT_EVALUATION: 1}


def split_of(group: str) -> pb.Split.ValueType:
    """A group's split. It depends on the group alone, so no later sample can move it."""
    place = int.from_bytes(sha256(group.encode()).digest()[:8]) / 2**64
    return next(split for split, bound in _UPPER_BOUNDS.items() if place < bound)


def group_of(trial: Trial) -> str:
    """A trial's group: its task's id, which translations share, or a plain log's query."""
    if trial.group:  # A replay stays with its original.
        return trial.group
    is_plain_log = trial.imported and trial.verdict == VERDICT_UNGRADED
    opening = takewhile(lambda step: step.kind != STEP_KIND_TOOL, trial.trajectory.steps)
    said = "".join(step.text for step in opening if step.kind == STEP_KIND_USER)
    query = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", said).casefold()))
    return f"query:{fingerprint(query)}" if is_plain_log and query else f"task:{trial.task.id}"


def require_no_overlap(references: Iterable[pb.Reference]) -> None:
    seen: dict[str, pb.Split.ValueType] = {}
    for reference in references:
        for name in (f"the group {reference.group!r}", f"the item {reference.id}"):
            if seen.setdefault(name, reference.split) != reference.split:
                first, second = (enums.label(pb.Split, s) for s in (seen[name], reference.split))
                raise InputError(
                    f"{name} is in both the {first} and the {second} split; "
                    "splits may share no task or query"
                )
