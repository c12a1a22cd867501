"""How numbers and settings are written for a person."""

from vitascope._core import enums
from vitascope._core.wording import plural
from vitascope.v1 import trajectory_pb2 as pb
from vitascope.v1.orchestrator_pb2 import AgentOutages, Counts, Estimate, Report, Run, RunSettings


def percent(share: float) -> str:
    return f"{share:.1%}"


def interval(estimate: Estimate) -> str:
    return f"{percent(estimate.low)} to {percent(estimate.high)}" if estimate.tasks else "-"


def rate(estimate: Estimate | None) -> str:
    return percent(estimate.value) if estimate and estimate.tasks else "-"


def verdicts(counts: Counts) -> str:
    rarer = [verdict for verdict in ("ungraded", "pending") if getattr(counts, verdict)]
    shown = ["passed", "failed", "invalid", *rarer]
    return ", ".join(f"{getattr(counts, verdict):,} {verdict}" for verdict in shown)


def suite(name: str, language: pb.Language.ValueType) -> str:
    return f"{name} ({enums.label(pb.Language, language)})"


def suites(report: Report) -> str:
    return ", ".join(suite(scores.suite, scores.language) for scores in report.suites)


def agent(settings: RunSettings) -> str:
    config = settings.agent
    version = f", version {config.version}" if config.version else ""
    if config.model.name:
        thinking = ", thinking" if config.enable_think else ""
        return f"{config.model.name} ({config.kind or 'imported'}{thinking}){version}"
    described = {"": "unknown (imported)", "example": "example (rules, no model)"}
    return described.get(config.kind, config.kind) + version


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
    kind, model = settings.user.kind, settings.user.model.name
    if not kind:
        return model or "unknown"
    return f"{model} ({kind})" if model else f"{kind} (no model)"


def grader(settings: RunSettings) -> str:
    judge = settings.judge
    if judge.evaluation_type == pb.EVALUATION_TYPE_STATE:
        return "none: graded by the final state alone, with no model"
    if not judge.evaluation_type:
        return "unknown: any verdicts are the imported file's"
    if not judge.model.name:
        return "none: graded by the tasks' own checks, with no model"
    return f"{judge.model.name} ({enums.label(pb.EvaluationType, judge.evaluation_type)})"


def mismatches(check: pb.StateCheck) -> list[str]:
    missing = [f"missing: {line}" for line in check.missing]
    return missing + [f"unexpected: {line}" for line in check.unexpected]


def first_few(lines: list[str], most: int, more: str = "and more, which --json lists") -> list[str]:
    """Cut a list down to `most` lines, and add `more` if any were left out."""
    return lines if len(lines) <= most else [*lines[:most], more]
