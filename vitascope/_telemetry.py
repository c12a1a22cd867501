"""Tracing. Every span and attribute name is here, as the GenAI conventions are still changing."""

import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager

from opentelemetry import trace
from opentelemetry.context import Context, attach, detach
from opentelemetry.sdk.resources import SERVICE_NAME, SERVICE_VERSION, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter
from opentelemetry.trace import Span, SpanKind, StatusCode
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from vitascope import __version__

TRACEPARENT = "traceparent"
_LONGEST_FLUSH_SECONDS = 3.0
# A burst of concurrent trials overflows the SDK's default queue, which then drops spans.
_SPAN_QUEUE_SIZE = 65_536
_propagator = TraceContextTextMapPropagator()
_tracer = trace.get_tracer("vitascope", __version__)


@contextmanager
def tracing(service_name: str) -> Iterator[None]:
    """Record spans in this process, and export them if the `OTEL_*` variables say where."""
    resource = Resource.create(
        {
            SERVICE_NAME: os.environ.get("OTEL_SERVICE_NAME", service_name),
            SERVICE_VERSION: __version__,
        }
    )
    provider = TracerProvider(resource=resource, shutdown_on_exit=False)
    if exporter := _configured_exporter():
        queue_size = None if "OTEL_BSP_MAX_QUEUE_SIZE" in os.environ else _SPAN_QUEUE_SIZE
        provider.add_span_processor(BatchSpanProcessor(exporter, max_queue_size=queue_size))
    trace.set_tracer_provider(provider)
    try:
        yield
    finally:
        # A dead collector would hold up the exit for as long as the exporter retries.
        flush = threading.Thread(target=provider.shutdown, daemon=True)
        flush.start()
        flush.join(_LONGEST_FLUSH_SECONDS)


def _configured_exporter() -> SpanExporter | None:
    def setting(name: str) -> str:
        general = os.environ.get(f"OTEL_EXPORTER_OTLP_{name}", "")
        return os.environ.get(f"OTEL_EXPORTER_OTLP_TRACES_{name}", general)

    if not setting("ENDPOINT") or os.environ.get("OTEL_TRACES_EXPORTER") == "none":
        return None
    if setting("PROTOCOL").startswith("http"):
        from opentelemetry.exporter.otlp.proto.http import trace_exporter as over_http

        return over_http.OTLPSpanExporter()
    from opentelemetry.exporter.otlp.proto.grpc import trace_exporter as over_grpc

    return over_grpc.OTLPSpanExporter()


def current_traceparent() -> str:
    carrier: dict[str, str] = {}
    _propagator.inject(carrier)
    return carrier.get(TRACEPARENT, "")


def span_id(span: Span) -> str:
    context = span.get_span_context()
    return trace.format_span_id(context.span_id) if context.is_valid else ""


def trace_id(span: Span) -> str:
    context = span.get_span_context()
    return trace.format_trace_id(context.trace_id) if context.is_valid else ""


def trial_span(run: str, task: str, number: int) -> AbstractContextManager[Span]:
    """The root of a new trace."""
    attributes: dict[str, str | int] = {
        "vitascope.run": run,
        "vitascope.task": task,
        "vitascope.trial": number,
    }
    return _span("trial", attributes, parent=Context())


def regrade_span(stored_trace_id: str, stored_span_id: str) -> AbstractContextManager[Span]:
    """A later grading, in the trace of the conversation that it grades if that had one."""
    return _span("regrade", {}, parent=_parent(f"00-{stored_trace_id}-{stored_span_id}-01"))


def user_turn_span() -> AbstractContextManager[Span]:
    return _span("user_turn", {})


def agent_turn_span(agent: str, conversation_id: str) -> AbstractContextManager[Span]:
    attributes = {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.provider.name": "vitascope",
        "gen_ai.agent.name": agent,
        "gen_ai.conversation.id": conversation_id,
    }
    return _span(f"invoke_agent {agent}", attributes)


def chat_span(provider: str, model: str) -> AbstractContextManager[Span]:
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": provider,
        "gen_ai.request.model": model,
    }
    return _span(f"chat {model}", attributes, kind=SpanKind.CLIENT)


def tool_span(tool: str, call_id: str) -> AbstractContextManager[Span]:
    attributes = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": tool,
        "gen_ai.tool.call.id": call_id,
    }
    return _span(f"execute_tool {tool}", attributes)


def server_span(name: str, traceparent: str) -> AbstractContextManager[Span]:
    """A service's work on one request, under its caller's span."""
    return _span(name, {}, parent=_parent(traceparent), kind=SpanKind.SERVER)


def record_tokens(span: Span, input_tokens: int, output_tokens: int) -> None:
    span.set_attribute("gen_ai.usage.input_tokens", input_tokens)
    span.set_attribute("gen_ai.usage.output_tokens", output_tokens)


def record_error(span: Span, kind: str) -> None:
    span.set_attribute("error.type", kind)
    span.set_status(StatusCode.ERROR)


def record_verdict(span: Span, verdict: str, blame: str) -> None:
    span.set_attribute("vitascope.verdict", verdict)
    if blame:
        span.set_attribute("vitascope.blame", blame)


def _parent(traceparent: str) -> Context:
    return _propagator.extract({TRACEPARENT: traceparent})


@contextmanager
def _span(
    name: str,
    attributes: Mapping[str, str | int],
    parent: Context | None = None,
    kind: SpanKind = SpanKind.INTERNAL,
) -> Iterator[Span]:
    span = _tracer.start_span(name, parent, kind, attributes)
    token = attach(trace.set_span_in_context(span))
    try:
        yield span
    except Exception as error:
        # Only the type: the text of an error may quote a conversation.
        record_error(span, type(error).__name__)
        raise
    finally:
        detach(token)
        span.end()
