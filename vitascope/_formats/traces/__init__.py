"""The importer of traces: OTLP, Jaeger, Langfuse and plain lists of spans."""
