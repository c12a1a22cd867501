"""Diagnosis: running signals on a conversation, and finding the cause of its failure.

`catalogue` chooses signals and `diagnosing` runs them. Code decides those in `rules/` and
`custom_rules`, a model those in `definitions/` (through `llm/`). `attribution/` finds the cause.
"""
