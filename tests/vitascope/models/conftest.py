import json
from contextlib import AsyncExitStack, aclosing

import pytest

from tests.support.providers import HELLO, KEY
from tests.support.stub_model import in_order, says
from vitascope._llm import ModelCatalog, ModelPool
from vitascope.v1 import trajectory_pb2 as pb


@pytest.fixture
async def connect(stub, tmp_path):
    """Gives the model of an entry, which is the stub's `m` unless it says otherwise."""

    async def model(think=None, sampling=None, default=None, **entry):
        entry = {"name": "m", "base_url": stub.url} | entry
        (tmp_path / "models.yaml").write_text(json.dumps({"default": default, "models": [entry]}))
        pool = ModelPool(ModelCatalog(tmp_path / "models.yaml"))
        await pools.enter_async_context(aclosing(pool))
        return await pool.get(pb.ModelChoice(name=entry["name"], sampling=sampling), think=think)

    async with AsyncExitStack() as pools:
        yield model


@pytest.fixture
def ask(stub, connect):
    """Send one request to a model with this entry. Gives the request, and keeps `usage`."""

    async def send(*replies, messages=HELLO, tools=(), **entry):
        model = await connect(**entry)
        name = model.provider_model.rpartition("/")[2]
        stub.models[name] = in_order(*replies or [says("Hi")])
        send.usage, send.fingerprint = pb.Usage(), model.fingerprint
        send.reply = await model.complete(messages, send.usage, seed=7, tools=tools)
        return stub.requests[name][-1]

    return send


@pytest.fixture(
    params=["direct", *(pytest.param(p, marks=pytest.mark.slow) for p in ("openai", "openrouter"))]
)
def route(request, stub):
    """The keys of an entry that takes each path to the same server."""
    if request.param == "direct":
        return {"api_key": KEY}
    return {"api_key": KEY, "base_url": None, "model": f"{request.param}/m", "api_base": stub.url}
