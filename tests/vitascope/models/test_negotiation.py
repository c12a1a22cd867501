"""Our defaults give way to a provider's rules, and the user's parameters never do."""

import json

import anyio
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge_service.grading.answers import answer_schema
from tests.support import providers
from tests.support.providers import HELLO, TOOLS, refusal, thinks_unless
from tests.support.stub_model import in_order, says
from vitascope._core.errors import PreconditionError
from vitascope._llm import RejectedError
from vitascope.v1 import trajectory_pb2 as pb

pytestmark = pytest.mark.anyio
SHAPES = {"agent": {"tools": TOOLS}, "user": {}, "judge": {"schema": answer_schema()}}


@pytest.fixture
def settle(stub, connect):
    """Probe in a role and make one request. Gives the probe's record, and the parameters sent."""

    async def in_role(role, rule, think=False, **entry):
        model = await connect(think if role == "agent" else None, **entry)
        name = model.provider_model.rpartition("/")[2]
        stub.rules[name], stub.models[name] = rule, in_order(says("Hi"))
        record = (await model.probe(role, **SHAPES[role])).sent
        usage = pb.Usage()
        await model.complete(HELLO, usage, seed=7, **SHAPES[role])
        assert usage.requests == 1
        sent = stub.requests[name][-1] if stub.requests[name] else {}
        return record, {k: v for k, v in sent.items() if k not in ("model", "messages", "tools")}

    return in_role


@pytest.mark.parametrize("role", SHAPES)
@pytest.mark.parametrize(
    ("rule", "name"),
    [
        (providers.openai_reasoner, "gpt-5.6"),
        (providers.openai_reasoner, "a-deployment"),
        (providers.deepseek, "deepseek-v4-pro"),
        (providers.open_qwen, "qwen3-32b"),
        (providers.gemini_gateway, "gemini-3.8-flash"),
    ],
)
async def test_a_name_is_enough_and_the_record_is_what_was_sent(settle, role, rule, name):
    record, sent = await settle(role, rule, name=name)
    recorded = json.loads(record.parameters_json)
    assert recorded.keys() == sent.keys()
    assert all(recorded[key] == sent[key] for key in sent.keys() - {"seed", "response_format"})


async def test_a_provider_that_takes_every_default_is_probed_once(settle, stub):
    record, sent = await settle("agent", lambda _: None)
    assert (sent, record.refused) == ({"temperature": 0, "tool_choice": "auto", "seed": 7}, [])
    assert [probe["tools"] for probe in stub.probes["m"]] == [TOOLS]


async def test_a_refused_schema_becomes_plain_json(settle, route):
    record, sent = await settle("judge", providers.deepseek, **route)
    assert (sent["temperature"], sent["response_format"]) == (0, {"type": "json_object"})
    assert record.refused == ["response_format"]


@settings(max_examples=16)
@given(st.sets(st.sampled_from(["temperature", "seed", "tool_choice"])))
async def test_exactly_the_refused_defaults_are_dropped(settle, refused):
    def rule(request):
        return refusal("No.", 422) if refused & request.keys() else None

    record, sent = await settle("agent", rule, top_p=0.5)
    assert set(record.refused) == refused
    assert sent.keys() == {"temperature", "seed", "tool_choice", "top_p"} - refused


@pytest.mark.parametrize("own", [{"temperature": 0}, {"sampling": {"temperature": 0.5}}])
async def test_what_the_user_set_is_never_dropped(settle, own):
    with pytest.raises(PreconditionError, match="only the default temperature"):
        await settle("user", providers.openai_reasoner, **own)


async def test_a_whole_files_temperature_of_zero_is_our_default(settle):
    record, _ = await settle("user", providers.openai_reasoner, default={"temperature": 0})
    assert record.refused == ["temperature"]


async def test_an_entry_may_turn_reasoning_off_itself(settle):
    _, sent = await settle("agent", providers.openai_reasoner, reasoning_effort="none")
    assert (sent["reasoning_effort"], sent["temperature"]) == ("none", 0)


async def test_a_limit_on_tokens_takes_its_newer_name(settle):
    _, sent = await settle("user", providers.openai_reasoner, max_tokens=500)
    assert sent == {"max_completion_tokens": 500, "seed": 7}


@pytest.mark.parametrize(
    "switch",
    [
        {"thinking": {"type": "disabled"}},
        {"enable_thinking": False},
        {"chat_template_kwargs": {"enable_thinking": False}},
    ],
)
async def test_a_model_that_thinks_unasked_is_stopped(settle, switch):
    record, sent = await settle("agent", thinks_unless(**switch))
    assert (sent.items() >= switch.items(), record.still_reasons) == (True, False)


async def test_a_model_that_cannot_be_stopped_is_reported(settle):
    record, _ = await settle("agent", thinks_unless(no_such_switch=True))
    assert record.still_reasons
    assert json.loads(record.parameters_json).keys() == {"temperature", "seed", "tool_choice"}


async def test_a_replica_that_saw_no_probe_settles_once(connect, stub):
    stub.rules["m"], stub.models["m"] = providers.gemini_gateway, in_order(says("Hi"))
    model = await connect()
    async with anyio.create_task_group() as group:
        for _ in range(8):
            group.start_soon(lambda: model.complete(HELLO, pb.Usage(), seed=7))
    assert (len(stub.requests["m"]), len(stub.probes["m"])) == (8, 2)


async def test_a_refused_conversation_costs_no_default(connect, stub):
    stub.models["m"] = in_order(refusal("Against our policy."), says("Hi"))
    model = await connect()
    with pytest.raises(RejectedError, match="policy"):
        await model.complete(HELLO, pb.Usage(), seed=7)
    await model.complete(HELLO, pb.Usage(), seed=7)
    assert stub.requests["m"][0] == stub.requests["m"][1]


async def test_a_model_that_needs_a_stream_is_told_how_to_get_one(settle):
    with pytest.raises(PreconditionError, match="PROVIDER/MODEL"):
        await settle("agent", providers.open_qwen, think=True)


async def test_a_wrong_key_is_tried_once(settle, stub):
    with pytest.raises(PreconditionError, match="401"):
        await settle("user", lambda _: refusal("Wrong key.", 401))
    assert len(stub.heads) == 1
