"""From the flags of `vitascope run` to what is submitted to the orchestrator."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from vitascope._analysis import comparability
from vitascope._core import trial_status
from vitascope._core.criteria import needs_model
from vitascope._core.errors import InputError
from vitascope._core.submission import Submission
from vitascope._core.text import well_formed
from vitascope._tasks import select_tasks
from vitascope._tasks.published import find_tasks
from vitascope._workflows.settings import judge_config, model_choice
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import AgentConfig, Run, RunSettings, Task, Trial
from vitascope.v1.user_sim_pb2 import UserConfig

_SIMULATIONS = Path("data/simulations")


@dataclass(frozen=True)
class RunFlags:
    paths: tuple[Path, ...]
    name: str | None
    domains: list[str]
    task_set_name: str | None
    task_ids: list[str]
    num_tasks: int | None
    language: pb.Language.ValueType | None
    encoding: str
    agent: str | None
    agent_llm: str | None
    agent_llm_args: pb.Sampling | None
    agent_version: str | None
    agent_timeout: float | None
    enable_think: bool
    user: str | None
    user_llm: str | None
    user_llm_args: pb.Sampling | None
    evaluator_llm: str | None
    evaluator_llm_args: pb.Sampling | None
    evaluation_type: pb.EvaluationType.ValueType | None
    audit_user: bool | None
    num_trials: int
    max_concurrency: int
    max_cost: float | None
    max_steps: int
    max_errors: int
    seed: int
    save_to: Path | None
    re_evaluate_file: Path | None
    re_run: bool

    @property
    def results_file(self) -> Path | None:
        """Where `--save-to` points, by VitaBench's rule."""
        if self.save_to is None or self.re_evaluate_file:
            return self.save_to
        return _SIMULATIONS / self.save_to

    def submission(self) -> Submission:
        if self.re_run and not (self.re_evaluate_file and self.task_ids):
            raise InputError("--re-run goes with --re-evaluate-file and --task-ids")
        submission = (
            self._to_judge_again(self.re_evaluate_file)
            if self.re_evaluate_file
            else self._to_play()
        )
        settings = submission.run.settings
        settings.max_concurrency = self.max_concurrency
        settings.max_cost_usd = self.max_cost or 0
        settings.judge.CopyFrom(
            judge_config(
                self.evaluation_type,
                self.evaluator_llm,
                self.evaluator_llm_args,
                audit_user=self.audit_user,
                user_kind=settings.user.kind,
            )
        )
        if self.lacks_judge([task for task in submission.tasks if not task.world.authored]):
            raise InputError(
                "VitaBench's tasks need --evaluator-llm, or else --evaluation-type state"
            )
        submission.run.name = self._run_name(settings)
        return submission

    def lacks_judge(self, tasks: Sequence[Task]) -> bool:
        is_judged = self.evaluator_llm or self.evaluation_type == pb.EVALUATION_TYPE_STATE
        return not is_judged and any(needs_model(task.criteria) for task in tasks)

    def _run_name(self, settings: RunSettings) -> str:
        if self.name is not None:
            return well_formed(self.name)
        if self.save_to and not self.re_evaluate_file:  # So that the same command resumes.
            return str(self.save_to).removesuffix(".json")
        now = f"{datetime.now():%Y%m%d_%H%M%S_%f}"[:-3]
        agent = settings.agent.model.name or settings.agent.kind.rpartition("/")[2]
        return f"{now}_{agent}{'_think' if self.enable_think else ''}"

    def _to_play(self) -> Submission:
        tasks = find_tasks(
            self.paths, self.domains, self.language, self.encoding, self.task_set_name
        )
        settings = RunSettings(
            num_trials=self.num_trials,
            max_steps=self.max_steps,
            max_errors=self.max_errors,
            seed=self.seed,
        )
        self._set_players(settings)
        return Submission(
            Run(settings=settings), select_tasks(tasks, self.task_ids, self.num_tasks)
        )

    def _to_judge_again(self, file: Path) -> Submission:
        from vitascope._formats.vitabench.reader import as_import, read_results

        if self.paths:
            raise InputError("--re-evaluate-file brings its own tasks, so name no task files")
        submission = read_results(file, self.language, self.encoding)
        for trial in submission.imported:
            trial_status.set_verdict(trial, pb.VERDICT_UNGRADED)
        played_by = submission.run.settings.agent.kind
        as_import(submission)
        if self.re_run:
            again = {task.key.id for task in select_tasks([*submission.tasks], self.task_ids)}
            submission.imported = [t for t in submission.imported if t.task.id not in again]
            submission.run.settings.agent.kind = played_by
            self._set_players(submission.run.settings)
        return submission

    def _set_players(self, settings: RunSettings) -> None:
        """A model that no flag names stays as a results file had it."""
        agent_llm = self.agent_llm or settings.agent.model.name
        user_llm = self.user_llm or settings.user.model.name
        agent = AgentConfig(kind=self.agent or settings.agent.kind or "llm_agent")
        agent.version = well_formed(self.agent_version or "")
        agent.timeout_seconds = self.agent_timeout or 0
        agent.enable_think = self.enable_think or settings.agent.enable_think
        user = UserConfig(
            kind=self.user or settings.user.kind or ("user_simulator" if user_llm else "scripted")
        )
        if agent.kind.startswith("llm_"):
            agent.model.CopyFrom(model_choice("--agent-llm", agent_llm, self.agent_llm_args))
        if user.kind != "scripted":
            user.model.CopyFrom(model_choice("--user-llm", user_llm, self.user_llm_args))
        if agent.kind == settings.agent.kind:
            comparability.assume_same_version(settings.agent, agent)
        settings.agent.CopyFrom(agent)
        settings.user.CopyFrom(user)


def trials_to_resume_from(file: Path, submission: Submission) -> Sequence[Trial]:
    """The episodes of a `--save-to` file that the store does not know, if they fit this run."""
    from vitascope._formats.vitabench.reader import read_results

    saved = read_results(file)
    was, now = saved.run.settings, submission.run.settings

    comparability.assume_same_version(was.agent, now.agent)

    def essence(of: Submission) -> dict[str, object]:
        return {task.key.id: (task.user, task.criteria, task.world.state_json) for task in of.tasks}

    agrees = {
        "tasks": essence(saved) == essence(submission),
        "agent": was.agent == now.agent,
        "user": was.user == now.user,
        "limits": (was.max_steps, was.max_errors) == (now.max_steps, now.max_errors),
        "--num-trials": was.num_trials <= now.num_trials,
        "--seed": was.seed == now.seed,
    }
    if differences := [name for name, same in agrees.items() if not same]:
        raise InputError(
            f"{file} holds another run (it differs in: {', '.join(differences)}); "
            "choose another --save-to"
        )
    if comparability.has_no_version(was.agent) and len(saved.imported) == was.num_trials * len(
        saved.tasks
    ):
        raise InputError(
            f"{file} holds a finished run, and its agent had no version, so the one at "
            f"{was.agent.kind} may have changed; choose another --save-to. "
            f"{comparability.HOW_TO_STATE_A_VERSION}"
        )
    submission.run.fingerprints.world = saved.run.fingerprints.world
    keys = {task.key.id: task.key for task in submission.tasks}
    for trial in saved.imported:
        trial.task.CopyFrom(keys[trial.task.id])
        if was.judge != now.judge:
            trial_status.set_verdict(trial, pb.VERDICT_UNGRADED)
    return saved.imported
