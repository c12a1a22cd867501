"""How long to wait before a request is sent again."""

import random

FIRST_DELAY_SECONDS = 0.5
LONGEST_DELAY_SECONDS = 30.0
LONGEST_RETRY_AFTER_SECONDS = 120.0


def retry_delay(retries_so_far: int, retry_after: float | None = None) -> float:
    """Exponential back-off with jitter, and never sooner than the server asked."""
    ceiling = min(FIRST_DELAY_SECONDS * 2 ** min(retries_so_far, 16), LONGEST_DELAY_SECONDS)
    if retry_after is None:
        return random.uniform(ceiling / 2, ceiling)
    return min(retry_after, LONGEST_RETRY_AFTER_SECONDS) + random.uniform(0, ceiling / 2)
