"""Sending telemetry where the standard `OTEL_*` variables say. Nothing is sent if none is set."""

import atexit
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import Any

from opentelemetry import metrics, trace
from opentelemetry.sdk.resources import SERVICE_NAME, SERVICE_VERSION, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from vitascope._core.version import __version__
from vitascope._telemetry import LOGS_PREFIX, logs

_LONGEST_FLUSH_SECONDS = 3.0
# A burst of concurrent trials overflows the SDK's default queue, which then drops what comes.
_QUEUE_SIZE = 65_536
_Shutdown = Callable[[], object]
_log = logging.getLogger(__name__)
_EXPORTERS = {
    "TRACES": ("trace_exporter", "OTLPSpanExporter"),
    "METRICS": ("metric_exporter", "OTLPMetricExporter"),
    "LOGS": (f"{LOGS_PREFIX}log_exporter", "OTLPLogExporter"),
}


@contextmanager
def exporting_telemetry(service_name: str) -> Iterator[None]:
    """Spans are recorded in any case, since the store keeps their ids."""
    name = os.environ.get("OTEL_SERVICE_NAME", service_name)
    resource = Resource.create({SERVICE_NAME: name, SERVICE_VERSION: __version__})
    flushes = []
    for start in (_start_traces, _start_metrics, _start_events):
        try:
            if shutdown := start(resource):
                flushes.append(threading.Thread(target=shutdown, daemon=True))
        except Exception as error:  # The SDK has several errors for a setting that it dislikes.
            _log.warning("some telemetry is not exported, because of an OTEL_* setting: %s", error)
    try:
        yield
    finally:
        # A dead collector would hold up the exit for as long as the exporters retry.
        for flush in flushes:
            flush.start()
        deadline = time.monotonic() + _LONGEST_FLUSH_SECONDS
        for flush in flushes:
            flush.join(max(deadline - time.monotonic(), 0))


def export_until_exit() -> None:
    """For a program that uses Vitascope as a library, unless it has set up tracing itself."""
    if isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider):
        stack = ExitStack()
        stack.enter_context(exporting_telemetry("vitascope"))
        atexit.register(stack.close)


def _start_traces(resource: Resource) -> _Shutdown:
    provider = TracerProvider(resource=resource, shutdown_on_exit=False)
    trace.set_tracer_provider(provider)
    if exporter := _exporter("TRACES"):
        provider.add_span_processor(BatchSpanProcessor(exporter, max_queue_size=_queue_size("BSP")))
    return provider.shutdown


def _start_metrics(resource: Resource) -> _Shutdown | None:
    if not (exporter := _exporter("METRICS")):
        return None
    from opentelemetry.sdk.metrics import MeterProvider
    from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader

    provider = MeterProvider(
        [PeriodicExportingMetricReader(exporter)], resource, shutdown_on_exit=False
    )
    metrics.set_meter_provider(provider)
    return provider.shutdown


def _start_events(resource: Resource) -> _Shutdown | None:
    if not (exporter := _exporter("LOGS")):
        return None
    sdk = import_module(f"opentelemetry.sdk.{LOGS_PREFIX}logs")
    export = import_module(f"{sdk.__name__}.export")
    provider = sdk.LoggerProvider(resource, shutdown_on_exit=False)
    provider.add_log_record_processor(
        export.BatchLogRecordProcessor(exporter, max_queue_size=_queue_size("BLRP"))
    )
    logs.set_logger_provider(provider)
    shutdown: _Shutdown = provider.shutdown
    return shutdown


def _exporter(signal: str) -> Any:
    def setting(name: str) -> str:
        general = os.environ.get(f"OTEL_EXPORTER_OTLP_{name}", "")
        return os.environ.get(f"OTEL_EXPORTER_OTLP_{signal}_{name}", general)

    if not setting("ENDPOINT") or os.environ.get(f"OTEL_{signal}_EXPORTER") == "none":
        return None
    protocol = "http" if setting("PROTOCOL").startswith("http") else "grpc"
    module, kind = _EXPORTERS[signal]
    if os.environ.get("OTEL_EXPORTER_OTLP_COMPRESSION") == "none":  # Valid, and yet it is refused.
        del os.environ["OTEL_EXPORTER_OTLP_COMPRESSION"]
    return getattr(import_module(f"opentelemetry.exporter.otlp.proto.{protocol}.{module}"), kind)()


def _queue_size(processor: str) -> int | None:
    return None if f"OTEL_{processor}_MAX_QUEUE_SIZE" in os.environ else _QUEUE_SIZE
