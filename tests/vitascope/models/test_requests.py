import threading
import time
from contextlib import aclosing
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import anyio
import pytest

from tests.support.providers import HELLO, KEY
from tests.support.stub_model import DROP, Http, calls, in_order, says
from vitascope._core.errors import InputError
from vitascope._core.usage import known_cost
from vitascope._llm import ContextOverflowError, ModelCatalog, ModelError, ModelPool
from vitascope.v1 import trajectory_pb2 as pb

pytestmark = pytest.mark.anyio


async def test_a_vitabench_models_file_works_as_it_is(stub, tmp_path, monkeypatch):
    monkeypatch.setenv("TEAM_KEY", KEY + "\n")
    (tmp_path / "vita.yaml").write_text(f"""
default:
  base_url: {stub.url}/chat/completions?api-version=1
  temperature: 0.5
  max_input_tokens: 32768
  headers: {{Authorization: "Bearer ${{TEAM_KEY}}", Content-Type: application/json}}
models:
  - name: agent
    max_tokens: 99
    headers: {{X-App: 12, Accept-Encoding: br}}
    cost_1m_token_dollar: {{prompt_price: 2, completion_price: 8}}
  - name: unused
    api_key: ${{NOT_SET}}
""")
    stub.models["agent"], usage = in_order(says("Hi")), pb.Usage()
    async with aclosing(ModelPool(ModelCatalog(tmp_path / "vita.yaml"))) as pool:
        await (await pool.get(pb.ModelChoice(name="agent"))).complete(HELLO, usage)
    assert stub.requests["agent"] == [
        {"model": "agent", "messages": HELLO, "temperature": 0.5, "max_tokens": 99}
    ]
    path, headers = stub.heads[0]
    assert path == "/v1/chat/completions?api-version=1"
    assert (headers["authorization"], headers["x-app"]) == (f"Bearer {KEY}", "12")
    assert headers["accept-encoding"] != "br"
    assert known_cost(usage) == pytest.approx((100 * 2 + 10 * 8) / 1e6)


async def test_defaults_overrides_and_nulls(ask):
    assert await ask() == {"model": "m", "messages": HELLO, "temperature": 0, "seed": 7}
    sent = await ask(seed=None, temperature=None, top_p=0.1, sampling={"top_p": 0.9})
    assert sent == {"model": "m", "messages": HELLO, "top_p": 0.9}


@pytest.mark.parametrize(
    ("entry", "think", "sent"),
    [
        ({"reasoning_effort": "high"}, True, {"reasoning_effort": "high"}),
        ({"reasoning_effort": "high"}, None, {"reasoning_effort": "high"}),
        ({"reasoning_effort": "high"}, False, {}),
        ({"name": "gpt-5", "reasoning_effort": "high"}, False, {"reasoning_effort": "minimal"}),
        ({"name": "gpt-5.6"}, False, {"reasoning_effort": "none"}),
        ({"name": "gpt-5.6"}, True, {"reasoning_effort": "medium"}),
        ({"name": "gpt-5.6", "reasoning_effort": None}, False, {}),
        ({"name": "gpt-4.1"}, False, {}),
        ({"name": "gpt-4.1"}, True, {}),
        ({}, True, {"reasoning_effort": "medium"}),
        ({"name": "claude-sonnet-4-6"}, True, {"thinking": {"type": "adaptive"}}),
        ({"name": "deepseek-v4-pro"}, False, {"thinking": {"type": "disabled"}}),
        ({"name": "claude-sonnet-4-6"}, False, {"thinking": {"type": "disabled"}}),
        ({"thinking": {"type": "enabled"}}, True, {"thinking": {"type": "enabled"}}),
        ({"thinking": {"type": "enabled"}}, False, {"thinking": {"type": "disabled"}}),
    ],
)
async def test_thinking_is_switched(ask, entry, think, sent):
    request = await ask(think=think, **entry)
    assert {key: request[key] for key in ("reasoning_effort", "thinking") if key in request} == sent


async def test_nested_thinking_switches_are_turned_off_too(ask):
    sent = await ask(think=False, extra_body={"chat_template_kwargs": {"enable_thinking": True}})
    assert sent["chat_template_kwargs"] == {"enable_thinking": False}
    with pytest.raises(InputError, match="--enable-think"):
        await ask(think=False, sampling={"reasoning_effort": "high"})


async def test_throttling_is_no_overflow(ask):
    await ask(Http(500, "ThrottlingException: Too many tokens, please wait"), says("Hi"))
    assert ask.usage.retries == 1


async def test_a_fingerprint_follows_parameters_and_not_keys_or_prices(ask):
    async def fingerprint(**entry):
        await ask(**entry)
        return ask.fingerprint

    assert await fingerprint(name="v1", model="m") != await fingerprint(name="v2", model="m")
    prices = {"prompt_price": 1, "completion_price": 1}
    assert await fingerprint() == await fingerprint(
        api_key=KEY, cost_1m_token_dollar=prices, temperature=0.0
    )
    assert (
        len({await fingerprint(), await fingerprint(max_tokens=5), await fingerprint(model="n")})
        == 3
    )


async def test_a_missing_price_is_unknown_and_not_zero(ask, route):
    await ask(**route)
    assert (ask.usage.input_tokens, ask.usage.output_tokens, known_cost(ask.usage)) == (
        100,
        10,
        None,
    )


@pytest.mark.slow
async def test_litellm_knows_its_providers_prices(ask, stub):
    await ask(base_url=None, api_key=KEY, model="openai/gpt-4.1", api_base=stub.url)
    assert known_cost(ask.usage) == pytest.approx((100 * 2 + 10 * 8) / 1e6)


async def test_calls_and_reasoning_make_the_round_trip(ask, route):
    await ask(calls(("weather", {"day": 1}), reasoning_content="Hm."), **route)
    assert (ask.reply.reasoning, ask.reply.calls[0].arguments_json) == ("Hm.", '{"day": 1}')
    result = {"role": "tool", "tool_call_id": "call_0", "content": "Rain"}
    sent = (await ask(messages=[*HELLO, ask.reply.message, result], **route))["messages"][1]
    assert (sent["reasoning_content"], sent["tool_calls"][0]["id"]) == ("Hm.", "call_0")


async def test_there_is_one_layer_of_retries(ask, route, stub):
    await ask(Http(429), Http(500), DROP, says("Hi"), **route)
    assert (ask.usage.requests, ask.usage.retries, len(stub.requests["m"])) == (4, 3, 4)


async def test_retry_after_is_honoured(ask, route):
    await ask(Http(429, headers={"Retry-After": "0.2"}), says("Hi"), **route)
    assert ask.usage.retry_wait_seconds >= 0.2


async def test_retry_after_may_be_a_date(ask):
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=2), usegmt=True)
    await ask(Http(503, headers={"Retry-After": soon}), says("Hi"))
    assert ask.usage.retry_wait_seconds > 0.1


async def test_a_request_that_hangs_times_out_and_is_retried(ask, route):
    released = threading.Event()
    await ask(lambda _: released.wait(30) and DROP, says("Hi"), timeout=1, **route)
    released.set()
    assert ask.usage.retries >= 1


async def test_an_overflow_is_not_retried(ask, route):
    with pytest.raises(ContextOverflowError):
        await ask(
            Http(400, {"error": {"message": "This model's maximum context length is 8192."}}),
            **route,
        )
    assert ask.usage.requests == 1


async def test_a_key_that_the_provider_echoes_is_redacted(ask, route):
    with pytest.raises(ModelError, match="Incorrect key") as caught:
        await ask(Http(401, {"error": {"message": f"Incorrect key: {KEY}"}}), **route)
    assert KEY not in str(caught.value)


@pytest.mark.parametrize("password", ["pw", "s3cret%40word"])
@pytest.mark.parametrize("proxy", ["http://ann:{}@127.0.0.1:{}", "ann:{}@127.0.0.1:{}x"])
async def test_a_proxys_password_is_in_no_error(ask, stub, monkeypatch, caplog, proxy, password):
    """The stub stands for a proxy that refuses to connect."""
    monkeypatch.setenv("https_proxy", proxy.format(password, stub.server_port))
    monkeypatch.setenv("no_proxy", "other.invalid")
    caplog.set_level("INFO")
    with pytest.raises(ModelError, match=r"127\.0\.0\.1") as caught:
        await ask(base_url=stub.url.replace("http", "https"), max_retries=1)
    assert f":{password[:6]}" not in str(caught.value) + caplog.text


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "expected a `models` list"),
        ("models:\n  - name: m\n   oops: 1", r"models.yaml:3:4: not YAML"),
        (
            f"models:\n- name: m\n  api_key: {KEY}\n  api_key: {KEY}2",
            r":4: the key .api_key. appears twice",
        ),
        ("models: [{name: m}, {name: m}]", "used twice"),
        ("models: [{name: 4.1}]", "in quotes"),
        ("models: [{name: n}]", "unknown model 'm'; known: n"),
        ("models: [{name: m, api_key: '${NOT_SET}'}]", "environment variable NOT_SET"),
        (f"models: [{{name: m, api-key: {KEY}}}]", "did you mean 'api_key'"),
        (f"models: [{{name: m, base_url: 'http://x', client_secret: {KEY}}}]", "request's body"),
        ("models: [{name: m, base_url: 'localhost:80'}]", "base_url: should be an http"),
        ("models: [{name: m, cost_1m_token_dollar: {prompt_price: 1}}]", "completion_price"),
        (
            "a0: &a0 [x, x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "expands",
        ),
    ],
)
def test_a_bad_models_file_is_explained_without_its_keys(tmp_path, text, problem):
    (tmp_path / "models.yaml").write_text(text)
    with pytest.raises(InputError, match=problem) as caught:
        ModelCatalog(tmp_path / "models.yaml").entry("m")
    assert KEY not in str(caught.value)


@pytest.fixture
async def limited(stub, tmp_path):
    """Sends three requests each to two models of one endpoint, all at once."""

    async def send(**limits):
        usage = pb.Usage()
        catalog = ModelCatalog(stub.write_config(tmp_path / "models.yaml", **limits))
        async with aclosing(ModelPool(catalog)) as pool, anyio.create_task_group() as group:
            for name in ("agent", "user") * 3:
                model = await pool.get(pb.ModelChoice(name=name))
                group.start_soon(model.complete, HELLO, usage)
        return usage

    return send


async def test_models_at_one_endpoint_share_its_limit_on_open_requests(limited, stub):
    open_now, seen, pair = [], [], threading.Barrier(2, timeout=30)

    def model(request):
        open_now.append(request)
        pair.wait()
        time.sleep(0.05)
        seen.append(len(open_now))
        open_now.pop()
        return says("Hi")

    stub.models = {"agent": model, "user": model}
    usage = await limited(max_concurrent_requests=2)
    assert (max(seen), usage.requests, usage.retries) == (2, 6, 0)
    assert "max_concurrent_requests" not in stub.requests["user"][0]


async def test_requests_are_spaced_and_the_wait_is_not_the_models(limited, stub):
    stub.models = dict.fromkeys(("agent", "user"), lambda _: says("Hi"))
    usage = await limited(requests_per_minute=1200)
    assert usage.retry_wait_seconds > 0.05 * (1 + 2 + 3 + 4)
