"""Scores compare only between runs that differ in nothing but the agent."""

from collections.abc import Sequence

from vitascope._errors import InputError
from vitascope.v1.orchestrator_pb2 import Report


def require_comparable(reports: Sequence[Report], *, force: bool) -> list[str]:
    """Gives what else differs, if the user insists."""
    first, *others = map(_conditions, reports)
    unlike = [name for name in first if any(other[name] != first[name] for other in others)]
    if unlike and not force:
        raise InputError(
            f"these runs differ in more than the agent ({', '.join(unlike)}), so their scores "
            "do not compare; --force goes ahead anyway"
        )
    return unlike


def _conditions(report: Report) -> dict[str, object]:
    prints, settings = report.run.fingerprints, report.run.settings
    return {
        "tasks": prints.tasks,
        "tools": prints.tools,
        "user": prints.user,
        "judge": prints.judge,
        "prompts": (prints.user_prompts, prints.judge_prompts),
        "max_steps": settings.max_steps,
        "max_errors": settings.max_errors,
        "imported trials": bool(report.imported),
    }
