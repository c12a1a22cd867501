"""Ends a command on a signal: gracefully at the first, and at once at the second."""

import signal

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def die_at_next_signal() -> None:
    """Let a signal kill the process. The store survives that, but KeyboardInterrupt may hang it."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
