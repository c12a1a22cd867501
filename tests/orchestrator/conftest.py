import json
import threading
from contextlib import ExitStack

import pytest

from tests.support import authored
from tests.support.raw_agent import RawAgent
from tests.support.stub_model import in_turn, says


@pytest.fixture
def held(stub):
    """Holds the user's second turn, after the order is paid, until it is set."""
    gate = threading.Event()
    gate.waiting = []

    def second_turn(request):
        gate.waiting.append(request)
        gate.wait(90)
        return says("That is all.")

    stub.models["user"] = in_turn(says("Lunch, please."), second_turn)
    yield gate
    gate.set()


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def store(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/store.db"
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def priced(stub, tmp_path):
    """Each reply costs a cent."""
    prices = {"prompt_price": 50, "completion_price": 500}
    stub.write_config(tmp_path / "models.yaml", cost_1m_token_dollar=prices)


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(*scripts, **options):
            agent = RawAgent(scripts, **options)
            stack.callback(agent.server.stop, 0)
            return agent

        yield start


@pytest.fixture
def run(cli, tmp_path):
    (tmp_path / "dinner.json").write_text(json.dumps([authored.task()]))
    return lambda url, *options, **expected: cli(
        "run", "dinner.json", "--agent", url, *options, **expected
    )
