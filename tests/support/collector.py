"""An OTLP receiver for spans, events and metrics, over gRPC and over HTTP."""

import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import grpc
from opentelemetry.proto.collector.logs.v1 import logs_service_pb2, logs_service_pb2_grpc
from opentelemetry.proto.collector.metrics.v1 import metrics_service_pb2, metrics_service_pb2_grpc
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc

_REQUESTS = {
    "/v1/traces": trace_service_pb2.ExportTraceServiceRequest,
    "/v1/logs": logs_service_pb2.ExportLogsServiceRequest,
    "/v1/metrics": metrics_service_pb2.ExportMetricsServiceRequest,
}


def attributes(holder):
    return {a.key: getattr(a.value, a.value.WhichOneof("value")) for a in holder.attributes}


class Collector:
    def __init__(self):
        self.spans, self.events, self.metrics = [], [], {}
        self._grpc = grpc.server(ThreadPoolExecutor(2))
        trace_service_pb2_grpc.add_TraceServiceServicer_to_server(self, self._grpc)
        logs_service_pb2_grpc.add_LogsServiceServicer_to_server(self, self._grpc)
        metrics_service_pb2_grpc.add_MetricsServiceServicer_to_server(self, self._grpc)
        self.grpc_url = f"http://127.0.0.1:{self._grpc.add_insecure_port('127.0.0.1:0')}"
        self._grpc.start()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _OverHttp)
        self._http.collector = self
        self.http_url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._grpc.stop(0).wait()
        self._http.shutdown()
        self._http.server_close()

    def Export(self, request, context):
        for group in getattr(request, "resource_spans", ()):
            service = attributes(group.resource)["service.name"]
            self.spans += [(service, span) for scope in group.scope_spans for span in scope.spans]
        for group in getattr(request, "resource_logs", ()):
            self.events += [event for scope in group.scope_logs for event in scope.log_records]
        for group in getattr(request, "resource_metrics", ()):
            self.metrics |= {m.name: m for scope in group.scope_metrics for m in scope.metrics}
        module = {
            "Trace": trace_service_pb2,
            "Logs": logs_service_pb2,
            "Metrics": metrics_service_pb2,
        }
        name = type(request).__name__
        return getattr(module[name[6:-14]], name.replace("Request", "Response"))()


class _OverHttp(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.server.collector.Export(_REQUESTS[self.path].FromString(body), None)
        self.send_response(200)
        self.send_header("Content-Length", 0)
        self.end_headers()

    def log_message(self, *arguments):
        pass
