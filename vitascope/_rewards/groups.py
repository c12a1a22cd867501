"""GRPO's arithmetic on the rewards of one group. None stands for a rollout with no reward."""

from collections.abc import Sequence
from statistics import mean, stdev

# TRL's value. With the sample deviation, it gives the advantages that TRL would.
EPSILON = 1e-4


def advantages(rewards: Sequence[float | None]) -> list[float | None]:
    valid = [reward for reward in rewards if reward is not None]
    centre = mean(valid or [0.0])
    spread = stdev(valid) if len(valid) > 1 else 0.0
    return [None if r is None else (r - centre) / (spread + EPSILON) for r in rewards]


def with_mean_for_none(rewards: Sequence[float | None]) -> list[float]:
    """Replace None with the group's mean, which has no advantage and moves no mean."""
    centre = mean([reward for reward in rewards if reward is not None] or [0.0])
    return [centre if reward is None else reward for reward in rewards]
