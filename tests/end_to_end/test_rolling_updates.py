"""Every service is replaced during a run, while DNS still names the old process."""

import json
import sys
import threading
import time
from contextlib import ExitStack

import pytest

from tests.support.kubernetes import free_port, wait_for
from tests.support.names import name_server
from tests.support.processes import MODELS, Cli
from tests.support.stub_model import in_turn, says
from vitascope.client import Client

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="needs more loopback addresses"),
]
# In the order in which the end of a trial needs them.
PEERS = ("user-sim", "world", "judge")
STALE_SECONDS = 1
# The brief retries then take half a second in all, which this staleness outlasts.
HURRIED = (
    "from vitascope._core import backoff; backoff.FIRST_DELAY_SECONDS = 0.008;"
    "from vitascope_cli.main import main; main()"
)


class Cluster(ExitStack):
    """One process for each service. A successor has the same port on another address."""

    def __init__(self, folder, names, store):
        super().__init__()
        self._cli, self._names = Cli(folder, (sys.executable, "-c", HURRIED)), names
        self._cli.env["VITASCOPE_STORE"] = store
        self._ports = {name: free_port() for name in (*PEERS, "orchestrator")}
        self._peers = [word for name in PEERS for word in (f"--{name}", self.address(name))]
        self._running = {}
        self._hosts = (f"127.0.0.{number}" for number in range(2, 255))

    def address(self, name):
        return self._names.target(name, self._ports[name])

    def start(self, *arguments):
        process = self.enter_context(self._cli.start(*arguments, stderr=None))
        self.callback(process.kill)
        return process

    def replace(self, *services, once_stopped=lambda: None):
        """The old ones stop when the new ones are ready. DNS then catches up, name by name."""
        old = [self._running[name] for name in services if name in self._running]
        host = next(self._hosts)
        self._running |= {name: self._serve(name, host) for name in services}
        assert all(self._running[name].stdout.readline() for name in services)
        for process in old:
            process.terminate()
        assert not any(process.wait(60) for process in old)
        once_stopped()
        for name in services:
            time.sleep(STALE_SECONDS if old else 0)
            self._names.hosts[name] = [host]

    def _serve(self, name, host):
        if name == "worker":
            return self.start("worker", *self._peers, "--grace", 0)
        listen = f"{host}:{self._ports[name]}"
        return self.start("serve", name, "--listen", listen, *self._peers, "--grace", 0)


def test_no_trial_is_lost_when_each_service_is_replaced(cli, stub, postgres_url):
    ends, waiting = [threading.Event() for _ in range(3)], set()

    def last_turn(request):
        """Each trial waits here, with its order paid."""
        if request["seed"] not in waiting:
            waiting.add(request["seed"])
            ends[len(waiting) - 1].wait(90)
        return says("That is all.")

    stub.models["user"] = in_turn(says("Lunch, please."), last_turn)
    with name_server() as names, Cluster(cli.folder, names, postgres_url) as cluster:
        cluster.replace(*PEERS, "orchestrator", "worker")
        server = cluster.address("orchestrator")
        run = "run", "tasks.json", *MODELS, "--num-tasks", 1, "--num-trials", 3, "--name", "r"
        command = cluster.start(*run, "--server", server, "--json")
        for number, services in enumerate([PEERS, PEERS, ("orchestrator", "worker")]):
            wait_for(lambda: len(waiting) > number, "the next trial", 60)  # noqa: B023
            cluster.replace(*services, once_stopped=ends[number].set)
        assert json.loads(command.communicate(timeout=90)[0])["passed"] == 3
        assert command.returncode == 0
        trials = Client(server).trials("r")
    # Only the worker's own end makes a trial start again.
    assert [trial.attempts for trial in trials] == [1, 1, 2]
