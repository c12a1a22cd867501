"""How numbers and settings are written for a person."""

from vitascope._core import enums
from vitascope._core.wording import plural
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import (
    AgentConfig,
    AgentOutages,
    Counts,
    Estimate,
    Report,
    Run,
    RunSettings,
    SuiteScores,
)


def percent(share: float) -> str:
    return f"{share:.1%}"


def interval(estimate: Estimate) -> str:
    return f"{percent(estimate.low)} to {percent(estimate.high)}" if estimate.tasks else "-"


def rate(estimate: Estimate | None) -> str:
    return percent(estimate.value) if estimate and estimate.tasks else "-"


def verdicts(counts: Counts) -> str:
    shown = [
        "passed",
        "failed",
        "invalid",
        *(v for v in ("ungraded", "pending") if getattr(counts, v)),
    ]
    return ", ".join(f"{getattr(counts, verdict):,} {verdict}" for verdict in shown)


def suite(scores: SuiteScores) -> str:
    return f"{scores.suite} ({enums.label(pb.Language, scores.language)})"


def suites(report: Report) -> str:
    return ", ".join(map(suite, report.suites))


def agent(settings: RunSettings) -> str:
    config = settings.agent
    return _kind_of_agent(config) + (f", version {config.version}" if config.version else "")


def _kind_of_agent(config: AgentConfig) -> str:
    if not (config.kind or config.model.name):
        return "unknown (imported)"
    if not config.model.name:
        return "example (rules, no model)" if config.kind == "example" else config.kind
    thinking = ", thinking" if config.enable_think else ""
    return f"{config.model.name} ({config.kind or 'imported'}{thinking})"


def outages(counted: AgentOutages) -> str:
    return (
        f"The agent reported {plural(counted.reported, 'outage')} in "
        f"{plural(counted.trials, 'trial')}: {counted.invalid:,} stayed invalid, and "
        f"{counted.passed_on_second_chance:,} passed on a second chance, after it had begun to act."
    )


def replay(run: Run) -> str:
    source = run.replay
    return f"A replay: the steps before {source.from_step} come from the run {source.run}."


def user(settings: RunSettings) -> str:
    config = settings.user
    if not config.kind:
        return config.model.name or "unknown"
    return (
        f"{config.model.name} ({config.kind})" if config.model.name else f"{config.kind} (no model)"
    )


def grader(settings: RunSettings) -> str:
    judge = settings.judge
    if judge.evaluation_type == pb.EVALUATION_TYPE_STATE:
        return "none: graded by the final state alone, with no model"
    if not judge.evaluation_type:
        return "unknown: any verdicts are the imported file's"
    if not judge.model.name:
        return "none: graded by the tasks' own checks, with no model"
    return f"{judge.model.name} ({enums.label(pb.EvaluationType, judge.evaluation_type)})"
