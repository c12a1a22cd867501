"""tau2-bench's results: one object with the run's settings, tasks and simulations."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from pydantic import Field

from vitascope._chat.dialogue import Message, Timing
from vitascope._chat.lenient import Count, Dollars, IfReadable, Lenient, Time, as_text, nanoseconds
from vitascope._chat.messages import ChatMessage
from vitascope._chat.tools import ChatTool
from vitascope._formats.common.importer import Episode, Format, Log, TrialNumber, each_run, ungraded
from vitascope._formats.common.records import Problems, Record, is_list
from vitascope._formats.tau import common
from vitascope._formats.tau.tau2_rewards import Reward
from vitascope._formats.tau.writes import Action
from vitascope._io.spool import Spool
from vitascope._tasks.language import language_of
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import RunSettings, Task, TaskKey

_TERMINATIONS = {
    "user_stop": pb.TERMINATION_USER_STOP,
    "agent_stop": pb.TERMINATION_AGENT_STOP,
    "max_steps": pb.TERMINATION_MAX_STEPS,
    "timeout": pb.TERMINATION_MAX_STEPS,
    "too_many_errors": pb.TERMINATION_TOO_MANY_ERRORS,
    "agent_error": pb.TERMINATION_AGENT_ERROR,
    "context_window_exceeded": pb.TERMINATION_AGENT_ERROR,
}
_BLAME = {
    "user_error": pb.BLAME_USER_SIM,
    "infrastructure_error": pb.BLAME_INFRA,
    "unexpected_error": pb.BLAME_INFRA,
}


class _Role(Lenient):
    implementation: str = ""
    llm: str = ""


class _Environment(Lenient):
    domain_name: str = "tau2"
    policy: str = ""
    tool_defs: Annotated[dict[str, ChatTool] | None, IfReadable] = None


class _Info(Lenient):
    num_trials: TrialNumber = Field(1, gt=0)
    max_steps: Count = 0
    max_errors: Count = 0
    seed: Annotated[Count | None, IfReadable] = None
    agent_info: _Role = _Role()
    user_info: _Role = _Role()
    environment_info: _Environment = _Environment()

    def settings(self) -> RunSettings:
        stated = self.model_dump(include={"num_trials", "max_steps", "max_errors", "seed"})
        settings = RunSettings(**stated)
        settings.agent.model.name = self.agent_info.llm
        settings.user.kind = self.user_info.implementation
        settings.user.model.name = self.user_info.llm
        return settings


class _Results(Lenient):
    info: _Info = _Info()


class _Scenario(Lenient):
    instructions: dict[str, Any] | str = ""


class _Expected(Lenient):
    actions: list[Action] = []


class _Task(Lenient):
    id: str = Field(min_length=1)
    user_scenario: _Scenario = _Scenario()
    evaluation_criteria: _Expected = _Expected()

    def goal(self) -> str:
        told = self.user_scenario.instructions
        if isinstance(told, str):
            return told
        return "\n\n".join(as_text(part) for key, part in told.items() if part and key != "domain")


class _Message(ChatMessage):
    errors: Annotated[list[str] | None, IfReadable] = None


class _Simulation(Lenient):
    task_id: str = Field(min_length=1)
    trial: TrialNumber | None = None
    seed: Annotated[Count | None, IfReadable] = None
    start_time: Time = None
    end_time: Time = None
    termination_reason: str = ""
    user_cost: Dollars = None
    reward_info: Reward | None = None
    messages: list[_Message]
    policy: str = ""


def _recognises(value: dict[str, Any]) -> bool:
    # VitaBench's file grew out of this one. Its tasks hold their worlds, and it has no policy.
    info, tasks = value.get("info"), value.get("tasks")
    environment = info.get("environment_info") if isinstance(info, dict) else None
    has_policy = isinstance(environment, dict) and bool(environment.get("policy"))
    has_worlds = is_list(tasks) and any(
        isinstance(task, dict) and task.keys() & {"environment", "task_id"} for task in tasks
    )
    return "simulations" in value and "vitascope" not in value and (has_policy or not has_worlds)


def _log(file: Record, problems: Problems) -> Log:
    info = _Results.model_validate(file.value).info
    listed = problems.read_each(file.items("tasks"), lambda one: _Task.model_validate(one.value))
    tasks, episodes, is_joined = {task.id: task for task in listed}, Spool[Episode](), True
    for record in file.items("simulations"):
        with problems.at(record):
            simulation = _Simulation.model_validate(record.value)
            episodes.append(_episode(record, simulation, info.environment_info))
            if record.value.get("start_time") and not simulation.start_time:
                problems.warn(record, "its times were not kept: write them as YYYY-MM-DD HH:MM")
            problems.warn(record, *(each for entry in simulation.messages for each in entry.unread))
            # Some files number simulations and tasks differently. Then no goal is known.
            reward, its_task = simulation.reward_info, tasks.get(simulation.task_id)
            if its_task and reward and reward.actions:
                is_joined &= its_task.evaluation_criteria.actions == reward.actions
    suite = info.environment_info.domain_name
    planned = [_task(task, suite, file) for task in tasks.values()] if is_joined else []
    return Log(file.path, episodes, info.settings(), planned)


def _task(source: _Task, suite: str, file: Record) -> Task:
    key = TaskKey(suite=suite, language=language_of(source.goal()), id=source.id)
    task = Task(key=key, origin=as_text(str(file.path)))
    task.user.goal = source.goal()
    return task


def _episode(record: Record, simulation: _Simulation, environment: _Environment) -> Episode:
    messages = list(_agents_view(simulation.messages))
    greets = messages and messages[0].role == "assistant" and not messages[0].calls
    greeting = messages.pop(0).text if greets else ""
    policy = Message("system", simulation.policy or environment.policy)
    tools = [tool.as_tool() for tool in (environment.tool_defs or {}).values()]
    trajectory = common.tau_trajectory([policy, *messages], tools)
    trajectory.greeting, ending = greeting, simulation.termination_reason
    trajectory.termination = _TERMINATIONS.get(ending, pb.TERMINATION_UNSPECIFIED)
    if trajectory.termination == pb.TERMINATION_AGENT_ERROR:
        errors = simulation.messages[-1].errors if simulation.messages else None
        trajectory.error = as_text(errors[-1]).rpartition("Error: ")[2] if errors else ending
    episode = ungraded(record, environment.domain_name, simulation.task_id, trajectory)
    episode.number, episode.trial.seed = simulation.trial, simulation.seed or 0
    episode.took(nanoseconds(simulation.start_time), nanoseconds(simulation.end_time))
    if simulation.user_cost:  # With the replies in which the user only called tools.
        episode.trial.usage.user.cost_usd = simulation.user_cost
    if ending in _BLAME:
        common.interrupt(episode.trial, _BLAME[ending], f"its file marks it as {ending}")
    elif reward := simulation.reward_info:
        common.give_grade(episode.trial, reward.reward, reward.criteria(trajectory.steps))
    return episode


def _agents_view(logged: Sequence[_Message]) -> Iterator[Message]:
    """The messages that the agent saw. The user's own calls become the user's reasoning."""
    actions: list[str] = []
    users_turn, previous = False, 0
    for entry in logged:
        now = nanoseconds(entry.timestamp)  # When it was complete.
        if entry.role != "tool":
            users_turn = entry.role == "user"
        calls = [piece for piece in entry.pieces if isinstance(piece, pb.ToolCall)]
        if users_turn and calls:
            actions += [f"{c.tool}({c.arguments_json.removeprefix('{}')})" for c in calls]
        elif users_turn and entry.role == "tool":
            actions += [f"-> {result.text}" for result in entry.messages()]
        else:
            for message in entry.messages():
                message.timing = Timing(previous or now, now)
                if users_turn:
                    message.reasoning, actions = (
                        "\n".join([*actions, message.reasoning]).strip(),
                        [],
                    )
                yield message
            previous = now


FORMAT = Format("tau2 results", _recognises, each_run(_log), {"tasks": {}, "simulations": {}})
