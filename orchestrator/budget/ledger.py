"""Records what was spent under a limit, and decides which request goes next. It does no I/O."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from vitascope._core import trial_status
from vitascope._core.usage import ROLES, all_roles
from vitascope.v1.orchestrator_pb2 import Trial
from vitascope.v1.trajectory_pb2 import RoleUsage

# The mean is rough at first, so only this many trials run for each one that it rests on.
_RUNNING_PER_SAMPLE = 8
_TIMES_THE_HIGHEST_COST = 4
# Sums of floats fall a little short of a limit that they have reached.
_ROUNDING = 1e-9


@dataclass
class Entry:
    """A trial that is being worked on."""

    spent: float = 0
    state: Literal["idle", "waiting", "sending"] = "idle"
    role: str = ""
    ceiling: float = 0


@dataclass
class Replies:
    count: int = 0
    highest_cost: float = field(default=0, metadata={"alias": "dearest"})  # As it is stored.


@dataclass
class Ledger:
    """Lets requests go together while their worst case fits, and near the limit one at a time."""

    limit: float
    spent: float = 0
    entries: dict[str, Entry] = field(default_factory=dict)
    """Oldest first."""
    replies: dict[str, Replies] = field(default_factory=lambda: {r: Replies() for r in ROLES})
    samples: int = 0
    sampled_cost: float = 0
    unpriced_role: str = ""
    has_refused: bool = False

    @classmethod
    def of_run(cls, limit: float, usage: RoleUsage, trials: Iterable[Trial]) -> "Ledger":
        ledger = cls(limit, all_roles(usage).cost_usd)
        for role in ROLES:
            used = getattr(usage, role)
            ledger.replies[role].highest_cost = used.cost_usd / max(used.requests, 1)
        for trial in trials:
            if trial_status.has_conversation(trial) and trial.attempts == 1 and not trial.imported:
                ledger.samples += 1
                ledger.sampled_cost += all_roles(trial.usage).cost_usd
        return ledger

    @property
    def is_stopped(self) -> bool:
        return bool(self.unpriced_role) or self.has_no_room_after(0)

    def has_no_room_after(self, cost: float) -> bool:
        return self.spent + cost >= self.limit - _ROUNDING

    def admits(self, running: int, *, simulates: bool) -> bool:
        """Whether a trial may start. It must be expected to end, unless it is only judged."""
        if not simulates:
            return not (self.has_refused or self.unpriced_role)
        if self.is_stopped or not self.samples:
            return not (self.is_stopped or running)
        unopened = max(running - len(self.entries), 0) + 1
        expected = unopened * self._mean + sum(map(self._still_needs, self.entries.values()))
        fits = self.spent + expected <= self.limit + _ROUNDING
        return fits and running < _RUNNING_PER_SAMPLE * self.samples

    def open(self, key: str) -> None:
        self.entries[key] = Entry()

    def ask(self, key: str, role: str, ceiling: float) -> None:
        if entry := self.entries.get(key):
            entry.state, entry.role, entry.ceiling = "waiting", role, ceiling
            self._grant()

    def answer(self, key: str) -> bool | None:
        """Whether the request may go, or None if it must wait."""
        entry = self.entries.get(key)
        if entry and entry.state == "sending":
            return True
        return None if entry and not self.is_stopped else False

    def settle(
        self, key: str, spent: float, *, unpriced_role: str = "", goes_on: bool = False
    ) -> None:
        """Record all that the entry has cost so far. Doing so twice does no harm."""
        if entry := self.entries.get(key):
            cost, entry.spent = spent - entry.spent, spent
            self.spent += cost
            if entry.state == "sending":
                replies = self.replies[entry.role]
                replies.count += cost > 0 or not goes_on
                replies.highest_cost = max(replies.highest_cost, cost)
            self.unpriced_role = self.unpriced_role or unpriced_role
            if not goes_on:
                entry.state = "idle"
            self._grant()

    def close(self, key: str, *, is_sample: bool = False, was_refused: bool = False) -> None:
        if (entry := self.entries.pop(key, None)) and is_sample:
            self.samples += 1
            self.sampled_cost += entry.spent
        self.has_refused |= was_refused
        self._grant()

    def add(self, cost: float) -> None:
        """Record a cost that belongs to no trial."""
        self.spent += cost

    def _grant(self) -> None:
        """Let waiting requests go. Each leaves what older trials still need, so that some end."""
        entries = self.entries.values()
        if self.is_stopped or all(entry.state != "waiting" for entry in entries):
            return
        in_flight = [self._worst_case(entry) for entry in entries if entry.state == "sending"]
        room, is_quiet = self.limit - self.spent - sum(in_flight), not in_flight
        for entry in entries:
            if room <= 0:
                return
            if entry.state == "waiting":
                worst_case = self._worst_case(entry)
                if worst_case <= room or is_quiet:
                    entry.state, is_quiet = "sending", False
                room -= worst_case
            room -= self._still_needs(entry)

    def _worst_case(self, entry: Entry) -> float:
        """Bound a request's cost, so that a role has no more in flight than it has had replies."""
        replies = self.replies[entry.role]
        share = (self.limit - self.spent) / max(replies.count, 1)
        return max(entry.ceiling, _TIMES_THE_HIGHEST_COST * replies.highest_cost, share)

    def _still_needs(self, entry: Entry) -> float:
        """Estimate a trial's remaining cost. Past the mean, it is taken to go as far again."""
        return abs(self._mean - entry.spent)

    @property
    def _mean(self) -> float:
        return self.sampled_cost / max(self.samples, 1)
