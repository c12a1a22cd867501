"""The `example` agent: a small rule-based dining assistant.

It is served and called like any other agent, so it sees only the conversation and the tools. It
understands a few set phrases, never looks at existing bookings, retries a failed booking blindly,
and can do nothing but book a table. Its failures are there to be looked at.
"""

from vitascope._example_agent.assistant import example

__all__ = ["example"]
