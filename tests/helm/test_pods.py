"""Runs through the rendered containers' own commands, started as local processes."""

import json
import re
import sys
from contextlib import closing

import grpc
import pytest
import yaml

from tests.helm.chart import (
    PRODUCTION,
    container,
    from_the_manual,
    production_secrets,
    render,
    secret,
)
from tests.helm.local_pods import LocalPods
from tests.support import samples
from tests.support.collector import Collector
from tests.support.harness import load
from tests.support.kubernetes import Process, free_port
from tests.support.processes import MODELS
from tests.support.shared import ROOT
from tests.support.stub_model import says
from vitascope._grpc.channels import blocking_service_channel
from vitascope._grpc.credentials import Credentials
from vitascope.v1.world_pb2 import DescribeWorldRequest
from vitascope.v1.world_pb2_grpc import WorldServiceStub

pytestmark = pytest.mark.slow

MODEL_KEY = "a-key-from-a-secret"
AGENT_TOKEN = "a-token-for-the-agent"
MCP_AGENT = f"""
import runpy, sys
from vitascope.agent import serve
agent = runpy.run_path({str(ROOT / "examples" / "mcp_agent.py")!r})["mcp_agent"]
serve(agent, sys.argv[1], token={AGENT_TOKEN!r})
"""


def from_the_tutorial(language):
    page = (ROOT / "docs/write-tasks.md").read_text()
    return re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1]


def agent_for_lunch_alone(request):
    if any(tool["function"]["name"] == "borrow" for tool in request["tools"]):
        return says("I do not lend books.")
    return samples.ordering_agent()(request)


def nightly_report(pods, job_name):
    log = pods.complete("nightly", job_name)
    report, _ = json.JSONDecoder().raw_decode(log, log.index("{"))
    assert report["run"] == job_name
    return report


def require_shown_behind_the_token(pods, scheme, run):
    variables = container(pods.resources.pods["viewer"])["env"]
    (source,) = [v["valueFrom"] for v in variables if v["name"] == "VITASCOPE_TOKEN"]
    token = pods.data("Secret", source["secretKeyRef"]["name"])["token"]
    status, page = pods.get("viewer", 8050, scheme, "/")
    assert status == 401
    assert run not in page
    status, page = pods.get("viewer", 8050, scheme, "/", {"Authorization": f"Bearer {token}"})
    assert status == 200
    assert run in page


def stop(process):
    process.terminate()
    assert process.wait(45) == 0, process.log.read_text()


def test_the_default_pods_complete_a_run_and_keep_it_over_a_restart(tmp_path):
    nightly = {"enabled": True, "args": ["--agent", "example", "--num-tasks", 2, "--json"]}
    with LocalPods(render(values={"nightly": nightly}), tmp_path) as pods:
        processes = pods.start_deployments()
        assert "1 planned: 1 passed" in pods.complete("test")
        report = nightly_report(pods, "night-1")
        assert report["passed"] + report["failed"] == report["planned"] == 2
        require_shown_behind_the_token(pods, "HTTP", "night-1")

        stop(processes["orchestrator"])
        pods.wait_until_ready("orchestrator", pods.start("orchestrator"))
        assert "Resuming the run night-1" in pods.complete("nightly", "night-1")


def test_the_manuals_extra_volume_gives_the_world_its_domain(tmp_path):
    files = {"library.py": from_the_tutorial("python")}
    domains = {"kind": "ConfigMap", "metadata": {"name": "our-domains"}, "data": files}
    task = load(yaml.safe_load(from_the_tutorial("yaml")))
    with LocalPods([*render(values=from_the_manual("Extra volumes")), domains], tmp_path) as pods:
        pods.wait_until_ready("world", pods.start("world"))
        token = pods.data("Secret", "eval-vitascope-token")["token"]
        address = f"127.0.0.1:{pods.port('world', 50051)}"
        with closing(blocking_service_channel(address, Credentials(token))) as channel:
            world = WorldServiceStub(channel).DescribeWorld(DescribeWorldRequest(world=task.world))
    assert "borrow" in [tool.name for tool in world.setting.tools]


def test_a_plugged_in_agent_gets_its_token_and_reaches_the_tool_gateway(tmp_path, postgres_url):
    address = f"127.0.0.1:{free_port()}"
    values = {
        "agent": {
            "address": f"grpc://{address}",
            "metadata": {"authorization": "Bearer ${AGENT_TOKEN}"},
            "existingSecret": "agent-keys",
            "toolGateway": True,
        },
        "nightly": {"enabled": True, "paths": ["dining/team-dinner.yaml"], "args": ["--json"]},
    }
    secrets = production_secrets(tmp_path, postgres_url)
    secrets.append(secret("agent-keys", {"AGENT_TOKEN": AGENT_TOKEN}))
    with (
        Process([sys.executable, "-c", MCP_AGENT, address], tmp_path / "agent.log"),
        LocalPods(render(PRODUCTION, values=values) + secrets, tmp_path) as pods,
        grpc.insecure_channel(address) as agent,
    ):
        pods.complete("migrate")
        pods.start_deployments()
        grpc.channel_ready_future(agent).result(60)
        assert nightly_report(pods, "night-1")["passed"] == 1


def test_the_production_pods_complete_runs(tmp_path, postgres_url, stub):
    stub.models["agent"] = agent_for_lunch_alone
    models = [{"name": name} for name in ("agent", "user", "judge")]
    tasks = {"lunch.json": json.dumps([samples.task()]), "borrow.yaml": from_the_tutorial("yaml")}
    secrets = production_secrets(tmp_path, postgres_url)
    secrets.append(secret("model-keys", {"GATEWAY_KEY": MODEL_KEY}))
    with closing(Collector()) as collector:
        values = {
            "models": {
                "default": {"base_url": stub.url, "api_key": "${GATEWAY_KEY}"},
                "models": models,
            },
            "modelKeys": {"existingSecret": "model-keys"},
            "domains": {"library": from_the_tutorial("python")},
            "telemetry": {"otlpEndpoint": collector.grpc_url},
            "viewer": {"traceUrl": "https://jaeger.example.com/trace/{trace_id}"},
            "nightly": {"enabled": True, "taskFiles": tasks, "args": [*MODELS, "--json"]},
        }
        with LocalPods(render(PRODUCTION, values=values) + secrets, tmp_path) as pods:
            pods.complete("migrate")
            processes = pods.start_deployments()
            assert "1 planned: 1 passed" in pods.complete("test")
            report = nightly_report(pods, "night-1")
            require_shown_behind_the_token(pods, "HTTPS", "night-1")
            for process in processes.values():
                stop(process)

    assert (report["planned"], report["passed"], report["failed"]) == (2, 1, 1)
    assert set(stub.requests) == {"agent", "user", "judge"}
    assert {headers["authorization"] for _, headers in stub.heads} == {f"Bearer {MODEL_KEY}"}
    exporters = {service for service, _ in collector.spans}
    assert exporters >= {f"vitascope-{name}" for name in ("worker", "world", "user-sim", "judge")}
