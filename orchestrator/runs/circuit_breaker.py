"""Stops a run when a model or service has gone for good, but not for a few unlucky trials."""

from orchestrator.budget.ledger import Ledger
from orchestrator.episode.failures import AGENT_OUTAGE
from orchestrator.runs.preflight import Preflight
from orchestrator.store import RunStore
from orchestrator.store.job_spec import Job, JobSpec
from vitascope._core import trial_status
from vitascope._core.errors import VitascopeError
from vitascope._core.usage import add_role_usage
from vitascope.v1.orchestrator_pb2 import Trial
from vitascope.v1.trajectory_pb2 import VERDICT_INVALID, RoleUsage

SUSPECT_STREAK = 5


class CircuitBreaker:
    """A streak of invalid trials raises the suspicion, and a probe settles it.

    A streak alone proves nothing: one short outage ends all the trials in flight together, and a
    resumed run may begin with tasks that a provider always refuses.
    """

    def __init__(
        self, preflight: Preflight, stored: RunStore, job_spec: JobSpec, *, simulates: bool
    ) -> None:
        self._preflight = preflight
        self._stored = stored
        self._job_spec = job_spec
        self._simulates = simulates
        self._streak = 0
        self._agent_outages = 0
        self._next_probe_at = SUSPECT_STREAK

    @property
    def is_suspected(self) -> bool:
        return self._streak >= self._next_probe_at

    def learn_from(self, trial: Trial) -> None:
        is_outage = self._simulates and trial.detail.startswith(AGENT_OUTAGE)
        self._agent_outages = self._agent_outages + 1 if is_outage else 0
        if self._is_lost(trial):
            self._streak += 1
        else:
            self._streak, self._next_probe_at = 0, SUSPECT_STREAK

    async def rule_out(self, ledger: Ledger | None) -> RoleUsage:
        """Probe the services, and return what that cost. Raises the outage if there is one."""
        streak = self._streak
        try:
            spent = await self._probe(ledger)
        except VitascopeError as error:
            lost = "had an invalid signal" if self._job_spec.job == Job.DIAGNOSE else "were invalid"
            raise type(error)(f"{streak} trials in a row {lost}, and then {error}") from None
        self._next_probe_at = max(2 * self._streak, SUSPECT_STREAK)
        add_role_usage(self._stored.run.probe_usage, spent)
        await self._stored.update()
        return spent

    def _is_lost(self, trial: Trial) -> bool:
        if self._job_spec.job == Job.DIAGNOSE:  # Its verdict is an old one.
            return self._job_spec.is_unfinished(self._stored.run, trial)
        return trial.verdict == VERDICT_INVALID and not trial_status.user_strayed(trial)

    async def _probe(self, ledger: Ledger | None) -> RoleUsage:
        run = self._stored.run
        if self._job_spec.job == Job.DIAGNOSE:
            asked = (signal for signal in run.signals if signal.id in self._job_spec.model_signals)
            return await self._preflight.probe_signals(asked)
        # No probe reaches an agent's provider. More than those in flight rules out a short outage.
        if self._agent_outages >= SUSPECT_STREAK + self._job_spec.max_concurrency:
            raise VitascopeError("the agent still reported an outage")
        if self._simulates:  # First, since it costs nothing.
            task = await anext(self._stored.tasks())
            await self._preflight.require_same_world(self._stored, task)
            await self._preflight.agents.require_same(run.settings.agent)
        return await self._preflight.probe(run, simulates=self._simulates, ledger=ledger)
