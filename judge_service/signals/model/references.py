"""Conversations whose standing on a signal is known, to measure a judge against."""

from typing import Literal, NamedTuple

from judge_service.signals.model.definition import Definition
from vitascope.v1.trajectory_pb2 import Trajectory


class Reference(NamedTuple):
    signal: str
    trajectory: Trajectory
    fails: bool
    step: int
    quote: str
    origin: Literal["example"]


def references_in(definition: Definition) -> list[Reference]:
    """The `atlas` interface shows a model these very examples, so they cannot certify it."""
    return [
        Reference(
            definition.id,
            example.trajectory(),
            fails=example.verdict == "fail",
            step=len(example.conversation) - 1,
            quote=example.quote,
            origin="example",
        )
        for example in definition.examples
    ]
