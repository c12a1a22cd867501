"""`vitascope replay`."""

import shlex
from datetime import datetime
from pathlib import Path

import click

from vitascope._core.errors import InputError
from vitascope._core.text import well_formed
from vitascope._grpc.agent_access import AgentAccess
from vitascope._grpc.orchestrator import Orchestrator
from vitascope._io.certificates import read_certificates
from vitascope._llm import ModelCatalog
from vitascope._workflows import comparing, replaying
from vitascope._workflows.comparing import SignalGate
from vitascope._workflows.settings import model_choice
from vitascope._workflows.stored_trial import find_trial
from vitascope.v1.orchestrator_pb2 import AgentConfig, Replay, Run, Task, Trial
from vitascope.v1.reference_pb2 import Split
from vitascope.v1.trajectory_pb2 import (
    STEP_KIND_AGENT,
    STEP_KIND_USER,
    VERDICT_INVALID,
    Language,
    Sampling,
)
from vitascope_cli import exit_status, options
from vitascope_cli.hosting.stack import Startup, connect
from vitascope_cli.options import access as access_options
from vitascope_cli.options import agent as agent_options
from vitascope_cli.options.access import Remote
from vitascope_cli.render import conclude
from vitascope_cli.render.progress import follow
from vitascope_cli.render.terminal import note
from vitascope_cli.render.wording import plural


@click.command("replay")
@click.argument("run")
@click.argument("task", required=False)
@click.argument("trial", type=click.IntRange(0), required=False)
@click.option("--language", type=options.EnumChoice(Language), help="If the run has TASK in both.")
@click.option(
    "--from-step",
    type=click.IntRange(0),
    metavar="N",
    help="With TASK: keep the steps before this one.",
)
@click.option(
    "--split", type=options.EnumChoice(Split), help="With no TASK: only this split's queries."
)
@click.option("--name", metavar="RUN", help="The name of the new run. The same name resumes it.")
@click.option(
    "--num-trials",
    type=options.POSITIVE,
    metavar="N",
    help="Trials of each task.  [default: 1 with TASK, or else the run's own]",
)
@click.option(
    "--max-concurrency",
    type=options.POSITIVE,
    metavar="N",
    help="Trials at once.  [default: the run's own]",
)
@click.option(
    "--max-cost",
    type=click.FloatRange(0, min_open=True),
    metavar="USD",
    help="Send no model request once the new run has cost this much.",
)
@click.option("--agent", help="Another agent.  [default: the run's own]")
@options.model("agent", "Another model for the agent.")
@agent_options.version
@agent_options.timeout
@comparing.signal_gate
@options.models
@options.domain_files
@options.tool_timeout
@options.as_json
@options.store
@access_options.server
@options.log_level
@agent_options.agent_access
@options.asynchronous
async def command(
    run: str,
    task: str | None,
    trial: int | None,
    language: Language.ValueType | None,
    from_step: int | None,
    split: Split.ValueType | None,
    name: str | None,
    num_trials: int | None,
    max_concurrency: int | None,
    max_cost: float | None,
    agent: str | None,
    agent_llm: str | None,
    agent_llm_args: Sampling | None,
    agent_version: str | None,
    agent_timeout: float | None,
    gate: SignalGate,
    models: Path | None,
    domain_files: tuple[Path, ...],
    tool_timeout: float,
    access: AgentAccess,
    as_json: bool,
    store: str,
    server: Remote | None,
) -> int:
    """Play RUN's queries against a new agent, as a new run, and compare by signal group.

    With TASK, rebuild one trial's world up to a step and let an agent go on.
    """
    if task is None and (from_step is not None or language):
        raise click.UsageError("--from-step and --language go with a TASK")
    if task is not None and (split or gate.ids):
        raise click.UsageError("--split and --gate-signals are for a whole run, so name no TASK")
    if name == run:
        raise InputError("--name is for the new run, so it cannot be that of the run to replay")
    name = name or f"replay_{datetime.now():%Y%m%d_%H%M%S_%f}"[:-3]
    catalog = ModelCatalog(None if server else models)
    startup = Startup(catalog, domain_files, access, tool_timeout=tool_timeout)
    async with connect(store, server, startup) as orchestrator:
        base = await orchestrator.run(run)
        if task is None:
            if not (base.settings.agent.kind or agent or agent_llm):
                raise InputError(
                    "an imported run has no agent to call: give --agent or --agent-llm"
                )
            chosen = _agent(base.settings.agent, agent, agent_llm, agent_llm_args)
            settings, tasks = await replaying.queries(orchestrator, base, split)
            if num_trials and tasks[0].logs:
                raise InputError("each logged conversation is replayed once, so omit --num-trials")
        else:
            original = await find_trial(orchestrator, run, task, trial, language)
            settings = base.settings
            tasks = [t async for t in orchestrator.tasks(run) if t.key == original.task]
            chosen, own = _agent(settings.agent, agent, agent_llm, agent_llm_args), settings.agent
            is_same = (chosen.kind, chosen.model.name) == (own.kind, own.model.name)
            _begin_with(tasks[0], run, original, from_step or 0, same_agent=is_same)
            settings.num_trials, settings.replay_of = 1, ""
        settings.agent.CopyFrom(chosen)
        settings.agent.version = well_formed(agent_version or "")
        settings.agent.timeout_seconds = agent_timeout or chosen.timeout_seconds
        settings.num_trials = num_trials or settings.num_trials
        settings.max_concurrency = max_concurrency or settings.max_concurrency
        settings.max_cost_usd = max_cost or 0
        catalog.allow(chosen.model.name, settings.user.model.name, settings.judge.model.name)
        new = Run(name=name, settings=settings)
        if task is None:
            catalog.allow(*(signal.model.name for signal in base.signals))
            return await _replay_all(
                orchestrator, base, new, tasks, gate, as_json=as_json, is_ours=not server
            )
        await orchestrator.start(new, tasks)
        note(
            f"The world matches the record. The run {name} goes on from step "
            f"{len(tasks[0].history)}."
        )
        await follow(orchestrator, name, is_ours=not server)
        report = await orchestrator.report(name)
    return conclude(report, as_json=as_json, advice="The report says why.")


async def _replay_all(
    orchestrator: Orchestrator,
    base: Run,
    new: Run,
    tasks: list[Task],
    gate: SignalGate,
    *,
    as_json: bool,
    is_ours: bool,
) -> int:
    gate.require_usable(base.signals)
    certificates = read_certificates(gate.certificates)
    choices = replaying.model_signal_choices(base.signals, certificates)
    await replaying.require_same_judges(orchestrator, base, choices)
    started = await orchestrator.start(new, tasks)
    extent = f"{plural(len(tasks), 'task')} of {base.name}"
    note(f"{'Resuming' if started.resumed else 'Started'} the run {new.name}, on {extent}.")
    await follow(orchestrator, new.name, is_ours=is_ours)
    is_judged = await replaying.judge(orchestrator, new, choices, is_ours=is_ours)
    found = await comparing.compare(orchestrator, base.name, new.name, gate, force=True)
    status = comparing.show(found, as_json=as_json)
    trials = [trial async for trial in orchestrator.trials(new.name)]
    unfinished = list(filter(replaying.is_unfinished, trials)) if is_judged else trials
    if not unfinished:
        return status
    why = next((f" ({t.detail})" for t in unfinished if t.verdict == VERDICT_INVALID), "")
    note(
        f"\nResults are missing in {len(unfinished):,} of {plural(len(trials), 'trial')}{why}. "
        f"To try them again, repeat the command with --name {shlex.quote(new.name)}"
    )
    return status or exit_status.INCOMPLETE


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
    if trial.imported or task.logs:
        raise InputError(
            "an imported trial cannot be replayed from a step: its world was another program's. "
            "With no TASK, the whole log is replayed"
        )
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
