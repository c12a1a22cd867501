"""Adding up what models cost."""

from vitascope.v1.trajectory_pb2 import RoleUsage, Usage

ROLES = ("agent", "user", "judge")


def add_usage(total: Usage, part: Usage, sign: int = 1) -> None:
    for field, value in part.ListFields():
        setattr(total, field.name, getattr(total, field.name) + sign * value)


def add_role_usage(total: RoleUsage, part: RoleUsage, sign: int = 1) -> None:
    for role, usage in part.ListFields():
        add_usage(getattr(total, role.name), usage, sign)


def known_cost(usage: Usage) -> float | None:
    """The cost in dollars, or None where a missing price would make it look too low."""
    return None if usage.unpriced_replies else usage.cost_usd


def mark_if_unpriced(reported: Usage) -> None:
    """Mark an agent's reported usage as unpriced if it used a model and gave no cost."""
    if not reported.HasField("cost_usd") and not reported.unpriced_replies and is_used(reported):
        reported.unpriced_replies = 1


def is_used(usage: Usage) -> bool:
    """Whether it has any requests, tokens or cost. An agent may report only some of them."""
    return bool(
        usage.requests
        or usage.input_tokens
        or usage.output_tokens
        or usage.cached_input_tokens
        or usage.cost_usd
    )


def all_roles(usage: RoleUsage) -> Usage:
    total = Usage()
    for role in ROLES:
        add_usage(total, getattr(usage, role))
    return total
