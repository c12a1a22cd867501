"""Scores compare only between runs that differ in nothing but the agent."""

from collections.abc import Collection, Sequence

from vitascope._core.errors import InputError
from vitascope.v1.orchestrator_pb2 import Report


def require_pairable(base: Report, candidate: Report, *, force: bool) -> list[str]:
    """A replay may have only some of its original's tasks, and has only stand-ins for a log's."""
    ignored: Collection[str] = ()
    for original, replay in ((base, candidate), (candidate, base)):
        if replay.run.settings.replay_of == original.run.name:
            was_played = original.run.settings.agent.kind
            of_tasks = ["tasks", "tools", "imported trials"]
            if _worlds(replay) <= _worlds(original):
                of_tasks.append("world")
            ignored = of_tasks if was_played else _conditions(original)
    return require_comparable([base, candidate], force=force, ignored=ignored)


def require_comparable(
    reports: Sequence[Report], *, force: bool, ignored: Collection[str] = ()
) -> list[str]:
    """Gives what else differs, if the user insists."""
    first, *others = map(_conditions, reports)
    unlike = [name for name in first if any(other[name] != first[name] for other in others)]
    unlike = [name for name in unlike if name not in ignored]
    if unlike and not force:
        raise InputError(
            f"these runs differ in more than the agent ({', '.join(unlike)}), so their scores "
            "do not compare; --force goes ahead anyway"
        )
    return unlike


def _worlds(report: Report) -> set[str]:
    return set(report.run.fingerprints.world.split())


def _conditions(report: Report) -> dict[str, object]:
    prints, settings = report.run.fingerprints, report.run.settings
    return {
        "tasks": prints.tasks,
        "tools": prints.tools,
        "world": prints.world,
        "user": prints.user,
        "judge": prints.judge,
        "prompts": (prints.user_prompts, prints.judge_prompts),
        "max_steps": settings.max_steps,
        "max_errors": settings.max_errors,
        "imported trials": bool(report.imported),
    }
