"""What TRL does with None, and what is given to it instead where that would be 0."""

import re
import sys
from collections.abc import Callable, Sequence
from typing import Any

from vitascope._core.errors import PreconditionError
from vitascope._rewards.formula import Reward
from vitascope._rewards.groups import with_mean_for_none

_FIRST_TO_SKIP_NONE = (1, 6)


def require_recent_trl() -> None:
    version = getattr(sys.modules.get("trl"), "__version__", "")
    if version and tuple(map(int, re.findall(r"\d+", version)[:2])) < _FIRST_TO_SKIP_NONE:
        raise PreconditionError(
            f"TRL {version} would train on an invalid rollout as reward 0; install trl>=1.6"
        )


def for_trainer(values: list[float | None], trainer: Any) -> list[float | None]:
    """Fill in None where TRL would add it as 0, as it does beside other reward functions."""
    if len(getattr(trainer, "reward_funcs", ())) < 2:
        return values
    size = trainer.num_generations if trainer.model.training else trainer.num_generations_eval
    if len(values) % size:
        raise PreconditionError(
            "beside other reward functions, JudgeReward needs whole groups in each process: make "
            f"a process's {len(values)} completions a multiple of num_generations, {size}"
        )
    groups = (values[start : start + size] for start in range(0, len(values), size))
    return [value for group in groups for value in with_mean_for_none(group)]


def log_parts(
    rewards: Sequence[Reward], names: Sequence[str], log_metric: Callable[[str, float], None]
) -> None:
    for reward in rewards:
        log_metric("vitascope/no_reward", float(reward.value is None))
        for name in names if reward.parts else ():
            log_metric(f"vitascope/{name}", reward.parts[name])
