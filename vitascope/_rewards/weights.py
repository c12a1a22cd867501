"""What a reward is made of, as a person writes it."""

from collections.abc import Mapping
from numbers import Real

from vitascope._core.errors import InputError

OUTCOME = "outcome"
RULES = "rules"
# Far below where a float would lose the guardrail's margin of 1.
MAX_WEIGHT = 1_000_000


def default_weights(*, has_outcome: bool) -> dict[str, float]:
    return {OUTCOME: 1.0, RULES: 0.5} if has_outcome else {RULES: 1.0}


def read_weights(given: str | Mapping[str, float]) -> dict[str, float]:
    """Read weights from a mapping, or from text such as `outcome=1,claim_support=0.5`."""
    if not isinstance(given, str | Mapping):
        raise InputError("weights are a mapping of names to numbers")
    weights = _parse(given) if isinstance(given, str) else dict(given)
    for name, weight in weights.items():
        if not (isinstance(weight, Real) and 0 <= weight <= MAX_WEIGHT):
            raise InputError(
                f"the weight of {name} must be a number from 0 to {MAX_WEIGHT:,}, not {weight!r}"
            )
    if not any(weights.values()):
        raise InputError("at least one weight must be above 0")
    return {name: float(weight) for name, weight in weights.items()}


def _parse(text: str) -> dict[str, float]:
    weights: dict[str, float] = {}
    for entry in filter(None, map(str.strip, text.split(","))):
        name, _, number = map(str.strip, entry.partition("="))
        if name in weights:
            raise InputError(f"{name} has two weights")
        try:
            weights[name] = float(number)
        except ValueError:
            raise InputError(
                f"{entry!r} is not a weight: write NAME=NUMBER, as in outcome=1,claim_support=0.5"
            ) from None
    return weights
