"""tau-bench's results: a list of runs, each with its task, reward and messages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from pydantic import Field

from vitascope._chat.dialogue import unread_in
from vitascope._chat.lenient import Lenient
from vitascope._chat.messages import ChatMessage, messages_of
from vitascope._formats.common.importer import (
    Episode,
    Format,
    Log,
    TrialNumber,
    each_record,
    ungraded,
)
from vitascope._formats.common.records import Problems, Record
from vitascope._formats.tau import common
from vitascope._formats.tau.react import with_actions_as_calls
from vitascope._formats.tau.writes import Action, compare_writes
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import RunSettings

_SUITE = "tau-bench"
_HANDOVER = "transfer_to_human_agents"


class _Task(Lenient):
    instruction: str = ""
    actions: list[Action] | None = None


class _Checks(Lenient):
    r_actions: float | None = None
    outputs: dict[str, bool] = {}


class _Reward(Lenient):
    info: _Checks = _Checks()


class _Info(Lenient):
    task: _Task = _Task()
    reward_info: _Reward | None = None
    error: str | None = None


class _Run(Lenient):
    task_id: str = Field(min_length=1)
    trial: TrialNumber | None = None
    reward: float
    info: _Info = _Info()
    traj: list[ChatMessage]


def _read(records: Iterable[Record], problems: Problems) -> Iterator[Log]:
    for log in each_record(_episode)(records, problems):
        log.episodes = _inferring_plan(log.episodes, log.settings)
        yield log


def _inferring_plan(episodes: Iterable[Episode], settings: RunSettings) -> Iterator[Episode]:
    """Set the number of trials, which the file lacks, if some task has every one of them."""
    numbers = defaultdict(set)
    for episode in episodes:
        numbers[episode.task.key.id].add(episode.number or 0)
        yield episode
    most = max(map(max, numbers.values()), default=0) + 1
    settings.num_trials = most if any(len(held) == most for held in numbers.values()) else 0


def _episode(record: Record, problems: Problems) -> Episode:
    run = _Run.model_validate(record.value)
    messages = messages_of(run.traj)
    trajectory = common.tau_trajectory(with_actions_as_calls(messages))
    problems.warn(record, *unread_in(messages))
    trajectory.termination, trajectory.error = _termination(run, trajectory), run.info.error or ""
    episode = ungraded(record, _SUITE, run.task_id, trajectory)
    episode.number, episode.task.user.goal = run.trial, run.info.task.instruction
    if trajectory.termination == pb.TERMINATION_INTERRUPTED:
        common.interrupt(episode.trial, pb.BLAME_INFRA, f"it crashed: {run.info.error}")
    else:
        common.give_grade(episode.trial, run.reward, _criteria(run, trajectory.steps))
    return episode


def _termination(run: _Run, trajectory: pb.Trajectory) -> pb.Termination.ValueType:
    if run.info.error is not None:
        overflowed = "ContextWindowExceeded" in run.info.error
        return pb.TERMINATION_AGENT_ERROR if overflowed else pb.TERMINATION_INTERRUPTED
    last = trajectory.steps[-1] if trajectory.steps else pb.Step()
    if last.kind == pb.STEP_KIND_USER and last.stop:
        return pb.TERMINATION_USER_STOP
    if last.call.tool == _HANDOVER:
        return pb.TERMINATION_AGENT_STOP
    never_scored = run.info.task.actions is not None and not (run.info.reward_info or run.reward)
    return pb.TERMINATION_MAX_STEPS if never_scored else pb.TERMINATION_UNSPECIFIED


def _criteria(run: _Run, steps: Sequence[pb.Step]) -> Iterator[pb.CriterionResult]:
    checks = (run.info.reward_info or _Reward()).info
    matches = None if checks.r_actions is None else bool(checks.r_actions)
    # The check of what was said overwrites that of the database, which the reward may still tell.
    if common.is_success(run.reward) or (checks.outputs and all(checks.outputs.values())):
        matches = common.is_success(run.reward)
    if run.info.task.actions is not None:
        yield from common.database(matches, compare_writes(run.info.task.actions, steps))
    for number, (words, met) in enumerate(checks.outputs.items()):
        yield common.statement(number, words, met, steps)


FORMAT = Format("tau-bench results", lambda value: "traj" in value, _read)
