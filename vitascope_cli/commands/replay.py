"""`vitascope replay`."""

from datetime import datetime
from pathlib import Path

import click

from orchestrator.agent_access import AgentAccess
from vitascope._errors import InputError
from vitascope._llm import ModelCatalog
from vitascope.v1.orchestrator_pb2 import AgentConfig, Replay, Run, Task, Trial
from vitascope.v1.trajectory_pb2 import STEP_KIND_AGENT, STEP_KIND_USER, Language, Sampling
from vitascope_cli import access_options, agent_options, options
from vitascope_cli.access_options import Remote
from vitascope_cli.progress import follow
from vitascope_cli.reports import conclude
from vitascope_cli.settings import model_choice
from vitascope_cli.stack import Startup, connect
from vitascope_cli.stored_trial import find_trial
from vitascope_cli.terminal import note


@click.command("replay")
@options.trial_arguments
@click.option(
    "--from-step",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Keep the steps before this one.",
)
@click.option("--name", metavar="RUN", help="The name of the new run.")
@click.option(
    "--num-trials", type=options.POSITIVE, default=1, metavar="N", help="How often to go on."
)
@click.option("--agent", help="Another agent.  [default: the run's own]")
@options.model("agent", "Another model for the agent.")
@agent_options.timeout
@options.models
@options.domain_files
@options.as_json
@options.store
@access_options.server
@options.log_level
@agent_options.agent_access
@options.asynchronous
async def command(
    run: str,
    task: str,
    trial: int | None,
    language: Language.ValueType | None,
    from_step: int,
    name: str | None,
    num_trials: int,
    agent: str | None,
    agent_llm: str | None,
    agent_llm_args: Sampling | None,
    agent_timeout: float | None,
    models: Path | None,
    domain_files: tuple[Path, ...],
    access: AgentAccess,
    as_json: bool,
    store: str,
    server: Remote | None,
) -> int:
    """Rebuild a trial's world up to a step and let an agent go on, as a new run."""
    catalog = ModelCatalog(None if server else models)
    async with connect(store, server, Startup(catalog, domain_files, access)) as orchestrator:
        original = await find_trial(orchestrator, run, task, trial, language)
        settings = (await orchestrator.run(run)).settings
        (stored,) = [t async for t in orchestrator.tasks(run) if t.key == original.task]
        chosen = _agent(settings.agent, agent, agent_llm, agent_llm_args)
        is_same = (chosen.kind, chosen.model.name) == (
            settings.agent.kind,
            settings.agent.model.name,
        )
        _begin_with(stored, run, original, from_step, same_agent=is_same)
        settings.agent.CopyFrom(chosen)
        settings.agent.timeout_seconds = agent_timeout or chosen.timeout_seconds
        settings.num_trials, settings.max_cost_usd = num_trials, 0
        catalog.allow(chosen.model.name, settings.user.model.name, settings.judge.model.name)
        name = name or f"replay_{datetime.now():%Y%m%d_%H%M%S_%f}"[:-3]
        await orchestrator.start(Run(name=name, settings=settings), [stored])
        note(
            f"The world matches the record. The run {name} goes on from step {len(stored.history)}."
        )
        await follow(orchestrator, name, is_ours=not server)
        report = await orchestrator.report(name)
    return conclude(report, as_json=as_json, advice="The report says why.")


def _agent(
    before: AgentConfig, kind: str | None, model: str | None, sampling: Sampling | None
) -> AgentConfig:
    if model and not (kind or before.kind.startswith("llm_")):
        kind = "llm_agent"
    chosen = AgentConfig(kind=kind or before.kind, timeout_seconds=before.timeout_seconds)
    if chosen.kind.startswith("llm_"):
        kept = None if model else before.model.sampling
        chosen.model.CopyFrom(
            model_choice("--agent-llm", model or before.model.name, sampling or kept)
        )
        chosen.enable_think = before.enable_think
    elif model or sampling:
        raise InputError(f"the agent {chosen.kind} has no model for --agent-llm or its arguments")
    return chosen


def _begin_with(task: Task, run: str, trial: Trial, from_step: int, *, same_agent: bool) -> None:
    """Make the trial's first steps the task's history. One reply is kept whole or not at all."""
    steps = trial.trajectory.steps
    if trial.imported:
        raise InputError("an imported trial cannot be replayed: its world was another program's")
    if not steps:
        raise InputError("this trial was never played")
    if from_step >= len(steps):
        raise InputError(f"this trial has {len(steps)} steps, counted from 0")
    kept = [step for step in steps if step.given or step.batch < steps[from_step].batch]
    # A history that ended in the agent's words would hand its unfinished turn to the user.
    while (
        steps[from_step].kind != STEP_KIND_USER
        and kept
        and kept[-1].kind == STEP_KIND_AGENT
        and not kept[-1].given
    ):
        kept.pop()
    for step in kept:
        for field in ("span_id", "usage", "start_time", "duration", "reply_duration"):
            step.ClearField(field)
        if not same_agent:
            step.reasoning = step.provider_fields_json = ""
    # A replay of a replay goes on with the ids of the first trial.
    number, seed = (
        (task.replay.trial, task.replay.seed)
        if task.HasField("replay")
        else (trial.number, trial.seed)
    )
    task.replay.CopyFrom(
        Replay(
            run=run,
            trial=number,
            seed=seed,
            greeting=trial.trajectory.greeting,
            from_step=len(kept),
        )
    )
    del task.history[:]
    task.history.extend(kept)
