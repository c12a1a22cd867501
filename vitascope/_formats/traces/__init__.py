"""The importer of traces: OTLP, Jaeger, Langfuse and plain lists of spans.

`reader` turns each kind of file into `spans`, and `store` gathers them into traces. `kinds`,
`content`, `calls` and `usage` read one span. `roles` picks the spans of the conversation, `steps`
adds them to a `transcript`, and `conversations` makes the trials.
"""
