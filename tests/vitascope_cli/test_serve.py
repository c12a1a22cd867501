import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc

from tests.support import samples
from tests.support.processes import MODELS
from tests.support.stub_model import says
from vitascope.v1.trajectory_pb2 import LANGUAGE_ENGLISH
from vitascope.v1.user_sim_pb2 import NextTurnRequest
from vitascope.v1.user_sim_pb2_grpc import UserSimServiceStub

TURN = NextTurnRequest(
    config={"kind": "user_simulator", "model": {"name": "user"}}, language=LANGUAGE_ENGLISH
)


@pytest.mark.parametrize(
    ("service", "name"),
    [
        ("world", "World"),
        ("user-sim", "UserSim"),
        ("judge", "Judge"),
        ("orchestrator", "Orchestrator"),
    ],
)
def test_each_service_runs_alone_with_health_and_reflection(cli, service, name):
    full_name = f"vitascope.v1.{name}Service"
    with cli.serving(service) as server, grpc.insecure_channel(server.address) as channel:
        for asked in ("", full_name):
            health = health_pb2_grpc.HealthStub(channel).Check(
                health_pb2.HealthCheckRequest(service=asked)
            )
            assert health.status == health.SERVING
        reflected = ProtoReflectionDescriptorDatabase(channel)
        assert full_name in reflected.get_services()
        assert reflected.FindFileContainingSymbol(full_name).service[0].method
    assert server.wait() == 0


def test_a_call_in_progress_outlives_sigterm_but_not_its_deadline(cli, stub):
    reached, released = threading.Event(), threading.Event()
    stub.models["user"] = lambda _: reached.set() or (released.wait(30) and says("Still here."))
    with cli.serving("user-sim") as server, grpc.insecure_channel(server.address) as channel:
        next_turn = UserSimServiceStub(channel).NextTurn
        turn = next_turn.future(TURN)
        assert reached.wait(30)
        assert next_turn.future(TURN, timeout=0.2).code() == grpc.StatusCode.DEADLINE_EXCEEDED
        health = health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest())
        assert next(health).status == health_pb2.HealthCheckResponse.SERVING
        server.terminate()
        assert next(health).status == health_pb2.HealthCheckResponse.NOT_SERVING
        health.cancel()
        released.set()
        assert turn.result().text == "Still here."
        assert server.wait(30) == 0


def test_a_server_refuses_a_taken_port_and_a_public_address(cli):
    with cli.serving("world") as first:
        assert "in use" in cli("serve", "world", "--listen", first.address, status=2).stderr
    assert "loopback" in cli("serve", "world", "--listen", "0.0.0.0:0", status=2).stderr
    assert (
        "cannot reach the orchestrator" in cli("report", "--server", first.address, status=3).stderr
    )


class Collector(trace_service_pb2_grpc.TraceServiceServicer):
    def __init__(self):
        self.spans = []

    def Export(self, request, context):
        for group in request.resource_spans:
            service = next(
                a.value.string_value for a in group.resource.attributes if a.key == "service.name"
            )
            self.spans += [(service, span) for scope in group.scope_spans for span in scope.spans]
        return trace_service_pb2.ExportTraceServiceResponse()


@pytest.fixture
def collector(cli):
    server, received = grpc.server(ThreadPoolExecutor(2)), Collector()
    trace_service_pb2_grpc.add_TraceServiceServicer_to_server(received, server)
    cli.env["OTEL_EXPORTER_OTLP_ENDPOINT"] = (
        f"http://127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    )
    server.start()
    yield received
    server.stop(0)


def test_a_trial_is_one_trace_across_four_processes(cli, stub, collector):
    with cli.four_processes() as address:
        cli(
            "run", "tasks.json", *MODELS, "--name", "r", "--max-concurrency", 2, "--server", address
        )
        trials = cli.trials("r", "--server", address)
    assert len({trial["trace_id"] for trial in trials}) == 2
    for trial in trials:
        traced = [
            (s, span) for s, span in collector.spans if span.trace_id.hex() == trial["trace_id"]
        ]
        assert Counter(
            (service.removeprefix("vitascope-"), span.name) for service, span in traced
        ) == {
            ("orchestrator", "trial"): 1,
            ("orchestrator", "user_turn"): 2,
            ("orchestrator", "invoke_agent agent"): 2,
            ("orchestrator", "chat agent"): 4,
            ("orchestrator", "execute_tool create_delivery_order"): 1,
            ("orchestrator", "execute_tool pay_delivery_order"): 1,
            ("world", "world.open"): 1,
            ("world", "world.call"): 2,
            ("world", "world.snapshot"): 1,
            ("user-sim", "user_sim.next_turn"): 2,
            ("user-sim", "chat user"): 2,
            ("judge", "judge.grade"): 1,
            ("judge", "chat judge"): 1,
        }
        spans = {span.span_id.hex(): span for _, span in traced}
        assert [span.name for span in spans.values() if span.parent_span_id.hex() not in spans] == [
            "trial"
        ]
        openings = {"user": "user_turn", "agent": "invoke_agent", "tool": "execute_tool"}
        assert all(
            spans[step["span_id"]].name.startswith(openings[step["kind"]])
            for step in trial["steps"]
        )
    assert samples.HOME not in str(collector.spans)


def test_a_stopping_orchestrator_takes_no_new_run_and_finishes_its_trials(cli, stub):
    reached, released = threading.Event(), threading.Event()
    stub.models["user"] = lambda request: (
        reached.set() or (released.wait(30) and samples.USER(request))
    )
    with cli.serving("all") as server, grpc.insecure_channel(server.address) as channel:
        run = "run", "tasks.json", *MODELS, "--server", server.address, "--name"
        with cli.start(*run, "first"):
            assert reached.wait(30)
            health = health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest())
            next(health)
            server.terminate()
            assert next(health).status == health_pb2.HealthCheckResponse.NOT_SERVING
            health.cancel()
            assert "shutting down" in cli(*run, "second", status=3).stderr
            released.set()
            assert server.wait(30) == 0
    assert [trial["verdict"] for trial in cli.trials("first")] == ["passed", "invalid"]
