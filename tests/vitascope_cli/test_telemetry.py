import socket
import subprocess
import sys
from collections import Counter, defaultdict
from contextlib import closing

import pytest

from tests.support import samples
from tests.support.collector import Collector, attributes
from tests.support.processes import MODELS
from tests.support.stub_model import DROP, Http, calls, in_order, in_turn, says

RUN = "run", "tasks.json", *MODELS, "--name", "r"
TRACED_AGENT = """
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from vitascope.agent import serve

provider = TracerProvider(resource=Resource.create({"service.name": "theirs"}))
provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter()))

async def assistant(chat):
    async for text in chat.user_messages():
        with provider.get_tracer("theirs").start_as_current_span("thinking"):
            await chat.call("get_user_all_orders")
            await chat.call("get_user_historical_behaviors")
        await chat.say("I had a look.")
        if "all" in text:
            return

serve(assistant, "127.0.0.1:0")
"""


@pytest.fixture
def collector(cli):
    with closing(Collector()) as collector:
        cli.env["OTEL_EXPORTER_OTLP_ENDPOINT"] = collector.grpc_url
        yield collector


@pytest.mark.slow
def test_a_trial_is_one_trace_across_four_processes_and_the_agents(cli, stub, collector):
    command = [sys.executable, "-c", TRACED_AGENT]
    with subprocess.Popen(command, env=cli.env, stdout=subprocess.PIPE, text=True) as agent:
        try:
            with cli.four_processes() as address:
                cli(
                    *RUN,
                    "--agent",
                    agent.stdout.readline().split()[-1],
                    "--max-concurrency",
                    2,
                    "--server",
                    address,
                )
                trials = cli.trials("r", "--server", address)
        finally:
            agent.terminate()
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
            ("orchestrator", "invoke_agent assistant"): 2,
            ("orchestrator", "execute_tool get_user_all_orders"): 2,
            ("orchestrator", "execute_tool get_user_historical_behaviors"): 2,
            ("theirs", "thinking"): 2,
            ("world", "world.open"): 1,
            ("world", "world.call"): 4,
            ("world", "world.snapshot"): 1,
            ("user-sim", "user_sim.next_turn"): 2,
            ("user-sim", "chat user"): 2,
            ("judge", "judge.grade"): 1,
            ("judge", "judge.diagnose"): 1,
            ("judge", "chat judge"): 4,  # Two windows, the reading and the audit.
        }
        spans = {span.span_id.hex(): span for _, span in traced}
        (root,) = [span for span in spans.values() if span.parent_span_id.hex() not in spans]
        named = {
            "run": "r",
            "task": trial["task_id"],
            "trial": 0,
            "verdict": "failed",
            "blame": "agent",
        }
        assert attributes(root) == {f"vitascope.{key}": value for key, value in named.items()}
        openings = {"user": "user_turn", "agent": "invoke_agent", "tool": "execute_tool"}
        assert all(
            spans[step["span_id"]].name.startswith(openings[step["kind"]])
            for step in trial["steps"]
        )
        events = [attributes(e) for e in collector.events if e.span_id == root.span_id]
        assert [e["gen_ai.evaluation.name"] for e in events] == ["verdict", "rubric_0", "rubric_1"]
    for content in (samples.HOME, "Lunch", "Not seen"):
        assert content not in str((collector.spans, collector.events))


@pytest.mark.slow
def test_over_http_with_content_and_metrics(cli, stub, collector):
    cli.env |= {
        "OTEL_EXPORTER_OTLP_ENDPOINT": collector.http_url,
        "OTEL_EXPORTER_OTLP_PROTOCOL": "http/protobuf",
        "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "true",
    }
    stub.models["agent"] = in_order(Http(429, headers={"Retry-After": "0"}), stub.models["agent"])
    cli(*RUN)
    asked = len(stub.requests["agent"] + stub.probes["agent"])
    assert Counter(span.name for _, span in collector.spans)["chat agent"] == asked
    for content in (samples.HOME, "Lunch, please.", "It is paid."):
        assert content in str(collector.spans)
    assert {event.event_name for event in collector.events} == {"gen_ai.evaluation.result"}
    assert (
        attributes(collector.events[1])["gen_ai.evaluation.explanation"] == "The result shows it."
    )
    (trials,) = collector.metrics["vitascope.trials"].sum.data_points
    assert (trials.as_int, attributes(trials)) == (2, {"vitascope.verdict": "passed"})
    assert collector.metrics["vitascope.model.retries"].sum.data_points[0].as_int == 1
    assert collector.metrics["vitascope.trial.duration"].histogram.data_points[0].count == 2
    tokens = collector.metrics["gen_ai.client.token.usage"].histogram.data_points
    assert sum(point.sum for point in tokens) == 110 * (len(stub.heads) - 1)


def error_types(collector):
    """Of each span's name, in the order of their ends."""
    found = defaultdict(list)
    for _, span in collector.spans:
        kind = attributes(span).get("error.type")
        assert (span.status.code == span.status.STATUS_CODE_ERROR) == bool(kind)
        found[span.name] += [kind] if kind else []
    return {name: kinds for name, kinds in found.items() if kinds}


def counts_by_error_type(metric):
    counts = Counter()
    for point in metric.histogram.data_points:
        counts[attributes(point).get("error.type")] += point.count
    return counts


@pytest.mark.slow
def test_a_failed_request_has_one_error_type_in_its_span_and_its_metric(cli, stub, collector):
    failures = Http(429, headers={"Retry-After": "0"}), DROP, Http(200, {"choices": []})
    stub.models["agent"] = in_order(*failures, calls(("no_such_tool", {})), says("Bye. ###STOP###"))
    assert cli.json(*RUN, "--num-tasks", 1)["failed"] == 1
    kinds = ["429", "ServerDisconnectedError", "ValidationError"]
    assert error_types(collector) == {"chat agent": kinds, "execute_tool no_such_tool": ["error"]}
    requests = sum(span.name.startswith("chat") for _, span in collector.spans)
    durations = counts_by_error_type(collector.metrics["gen_ai.client.operation.duration"])
    assert durations == dict.fromkeys(kinds, 1) | {None: requests - len(kinds)}


@pytest.mark.slow
def test_an_invalid_trial_is_an_error_of_whoever_is_to_blame(cli, stub, collector):
    stub.models["judge"] = in_order(says("No idea."))
    cli(*RUN, "--num-tasks", 1, status=3)
    assert error_types(collector) == {"judge.grade": ["judge"], "trial": ["judge"]}
    assert attributes(collector.events[0])["error.type"] == "judge"
    assert counts_by_error_type(collector.metrics["vitascope.trial.duration"]) == {"judge": 1}


@pytest.mark.slow
def test_findings_are_events_on_the_spans_of_their_steps(cli, stub, collector):
    stub.models["agent"] = in_turn(says("Your order has been placed."), says("Bye. ###STOP###"))
    cli(*RUN, "--num-tasks", 1)
    (trial,) = cli.trials("r")
    wanted = [(finding["signal"], finding["step"]) for finding in trial["findings"]]
    assert ("false_success", 1) in wanted
    sent = {
        (attributes(e)["gen_ai.evaluation.name"], e.trace_id.hex(), e.span_id.hex())
        for e in collector.events
    }
    for name, step in (*wanted, ("first_bad_step", trial["first_bad_step"])):
        assert (name, trial["trace_id"], trial["steps"][step]["span_id"]) in sent
    assert "placed" not in str(collector.events)


@pytest.mark.slow
def test_a_collector_that_never_answers_changes_no_score(cli, stub):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        cli.env["OTEL_EXPORTER_OTLP_ENDPOINT"] = f"http://127.0.0.1:{silent.getsockname()[1]}"
        cli.env["OTEL_EXPORTER_OTLP_TIMEOUT"] = (
            "3600"  # So the command ends only if it does not wait.
        )
        cli.env["OTEL_EXPORTER_OTLP_COMPRESSION"] = "none"
        cli.env["OTEL_BLRP_MAX_QUEUE_SIZE"] = "1"  # The SDK rejects this, which must stop nothing.
        assert cli.json(*RUN)["passed"] == 2
