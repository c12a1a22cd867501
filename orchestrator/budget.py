"""Whether one more trial fits under a run's `max_cost_usd`."""

from collections.abc import Iterable

from orchestrator import standing
from vitascope._usage import all_roles
from vitascope.v1.orchestrator_pb2 import Trial

# The estimate is rough at first, so only this many trials run for each one that it rests on.
_RUNNING_PER_SAMPLE = 8


class Budget:
    """A trial's cost is known only at its end, so those still running count at the mean."""

    def __init__(self, limit: float, trials: Iterable[Trial]) -> None:
        self._limit = limit
        self._samples = 0
        self._sampled_cost = 0.0
        for trial in trials:
            self.learn_from(trial)

    def learn_from(self, trial: Trial) -> None:
        if self._limit and standing.has_conversation(trial) and not trial.imported:
            self._samples += 1
            self._sampled_cost += all_roles(trial.usage).cost_usd

    def admits(self, spent: float, running: int) -> bool:
        if not self._limit:
            return True
        if not self._samples:
            return not running and spent < self._limit
        expected = (running + 1) * self._sampled_cost / self._samples
        return running < _RUNNING_PER_SAMPLE * self._samples and spent + expected <= self._limit
