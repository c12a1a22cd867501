"""Counts and costs as they are written in messages."""

from vitascope._core.usage import known_cost
from vitascope.v1 import trajectory_pb2 as pb


def dollars(usage: pb.Usage) -> str:
    cost = known_cost(usage)
    return "unknown" if cost is None else f"${cost:,.{2 if cost >= 1 else 4}f}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
