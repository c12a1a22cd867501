"""Bringing a task's world and user together with an agent, for one conversation."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager

from orchestrator.clients import Clients
from orchestrator.clients.turn_outcomes import TurnOutcomes
from orchestrator.clients.user import SimulatedUser
from orchestrator.episode.conversation import Agent, Conversation
from orchestrator.episode.failures import AgentFailure
from orchestrator.store.old_steps import restore_intents
from orchestrator.trials.logged_trials import as_logged, log_of
from vitascope._core import trial_status
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import RunSettings, Task, Trial
from vitascope.v1.user_sim_pb2 import NextTurnRequest

OpenAgent = Callable[[pb.Setting, Sequence[pb.Step]], AbstractAsyncContextManager[Agent]]
_GREETINGS = {
    pb.LANGUAGE_CHINESE: "您好，想办点什么？",
    pb.LANGUAGE_ENGLISH: "Hi there. What would you like to get done?",
}


def new_trajectory(task: Task) -> pb.Trajectory:
    """Interrupted until it ends otherwise, so that a cancelled trial is stored as what it is."""
    return pb.Trajectory(
        greeting=task.replay.greeting if task.history else _GREETINGS[task.key.language],
        termination=pb.TERMINATION_INTERRUPTED,
        error=trial_status.STOPPED,
    )


async def play(
    clients: Clients,
    settings: RunSettings,
    task: Task,
    trial: Trial,
    open_agent: OpenAgent,
    trajectory: pb.Trajectory,
) -> None:
    """Fills in `trajectory` and the trial's usage, with as much as took place if this raises."""
    if log := log_of(task, trial.number):
        task = as_logged(task, log)
        trajectory.greeting, trajectory.agent_instructions = log.greeting, log.agent_instructions
    brief = NextTurnRequest(
        config=settings.user, user=task.user, language=task.key.language, seed=trial.seed
    )
    steps = list(task.history)
    restore_intents(steps, task.user)
    with clients.world.session(task, trial.number, trial.seed) as world:
        setting = await world.open()
        # The judge is told what it was told of the log, and nothing that was inferred.
        is_recorded = task.world.HasField("recording")
        trajectory.setting.CopyFrom(task.world.recording.setting if is_recorded else setting)
        setting = setting if is_recorded else trajectory.setting  # Only one copy is kept.
        await world.replay(task.history)
        outcomes = TurnOutcomes(setting) if _follows_a_script(brief) else None
        user = SimulatedUser(clients.user, brief, trajectory.greeting, trial.usage.user, outcomes)
        try:
            async with open_agent(setting, task.history) as agent:
                conversation = Conversation(
                    agent, user, world, steps, settings.max_steps, settings.max_errors
                )
                termination, error = await conversation.run(), ""
        except AgentFailure as failure:
            termination, error = pb.TERMINATION_AGENT_ERROR, str(failure)
        finally:
            trajectory.steps.extend(steps)
            heard = sum(step.kind == pb.STEP_KIND_USER for step in steps)
            trial.unheard_messages = max(len(task.user.logged_messages) - heard, 0)
        trajectory.final_state_json = await world.snapshot()
    trajectory.termination, trajectory.error = termination, error


def _follows_a_script(brief: NextTurnRequest) -> bool:
    if brief.user.logged_messages or brief.config.kind == "dummy_user":
        return False
    return brief.config.kind == "scripted" or bool(brief.user.opening)
