"""A seeded campaign of faults against real processes. See docs/reference/failure-handling.md."""
