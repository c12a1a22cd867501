"""Replies in OpenAI's form, read as the providers that imitate it mean them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.providers import HELLO, TOOLS, refusal
from tests.support.stub_model import Http, completion, says
from vitascope._core.tokens import Tokens
from vitascope._core.usage import known_cost
from vitascope._llm import RejectedError
from vitascope._llm.reasoning import split_reasoning
from vitascope._llm.retry_after import requested_delay
from vitascope._llm.tokens import ReportedUsage
from vitascope.v1 import trajectory_pb2 as pb

pytestmark = pytest.mark.anyio
WRAPPINGS = [
    "<think>{}</think>",
    "{}</think>",
    "<thinking>\n{}\n</thinking>\n",
    "<seed:think>{}</seed:think>",
    "[THINK]{}[/THINK]",
    "◁think▷{}◁/think▷",
    "<|channel>thought\n{}<channel|>",
    "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>",
    "<|START_THINKING|>{}<|END_THINKING|>",
]
PROSE = st.text("ab 晚.,#\n", min_size=1).map(str.strip).filter(bool)


@pytest.mark.parametrize(
    "outage",
    [
        Http(200, {"error": {"code": 503, "message": "No capacity."}}),
        Http(200, {"error": {"code": "server_error", "message": "No capacity."}}),
        Http(200, {"error": "No capacity."}),
        Http(200, "<html>Bad gateway</html>"),
        Http(200, {"choices": []}),
        completion(says("Your table is"), "error", error={"code": 502, "message": "Gone."}),
        completion(says("Your table is"), "error"),
        completion(says("Your"), native_finish_reason="MALFORMED_RESPONSE"),
        completion(says(""), "insufficient_system_resource"),
    ],
)
async def test_an_outage_under_status_200_is_retried(ask, route, outage):
    await ask(outage, says("Hi"), **route)
    assert (ask.reply.text, ask.usage.retries) == ("Hi", 1)


async def test_a_budget_for_requests_in_flight_is_waited_for(ask, route):
    await ask(refusal("Wait.", 402, reason="in_flight_budget_exhausted"), says("Hi"), **route)
    assert ask.usage.retries == 1


async def test_a_limit_that_is_reported_as_an_error_cuts_the_reply_off(ask):
    await ask(refusal("Could not finish, since max_tokens or model output limit was reached."))
    assert ask.reply.flaw == pb.REPLY_FLAW_CUT_OFF


async def test_a_refusal_under_status_200_is_not(ask, route):
    with pytest.raises(RejectedError, match="No credit"):
        await ask(refusal("No credit.", 200, code=402), **route)
    assert ask.usage.retries == 0


@pytest.mark.parametrize(
    ("ending", "flaw"),
    [("length", pb.REPLY_FLAW_CUT_OFF), ("content_filter", pb.REPLY_FLAW_FILTERED), ("eos", 0)],
)
async def test_how_a_reply_ended_is_kept(ask, route, ending, flaw):
    await ask(completion({"role": "assistant"}, ending), **route)
    assert (ask.reply.text, ask.reply.flaw) == ("", flaw)


@pytest.mark.parametrize(
    "withheld",
    [says(None, refusal="I cannot."), refusal("Output data may contain inappropriate content.")],
)
async def test_a_reply_that_is_withheld_is_filtered(ask, route, withheld):
    await ask(withheld, **route)
    assert ask.reply.flaw == pb.REPLY_FLAW_FILTERED


async def test_reasoning_details_go_back_where_they_were(ask, route):
    details = [{"type": "reasoning.encrypted", "data": "seal"}]
    await ask(says("Hi", reasoning_details=details), **route)
    sent = await ask(messages=[*HELLO, ask.reply.message, *HELLO], **route)
    assert sent["messages"][1]["reasoning_details"] == details


async def test_a_call_that_the_provider_refused_is_the_models_reply(ask, route):
    written = '<function=book{"day": 1</function>'
    refused = refusal("Not valid.", code="tool_use_failed", failed_generation=written)
    await ask(refused, tools=TOOLS, **route)
    assert [(call.tool, call.arguments_json) for call in ask.reply.calls] == [("book", written)]


@pytest.mark.parametrize(
    "message",
    [
        says("Hi", reasoning="Hm."),
        says("Hi", reasoning_content="Hm.", reasoning="Hm."),
        says("Hi", reasoning_details=[{"type": "reasoning.text", "text": "Hm."}]),
        says([{"type": "thinking", "thinking": [{"text": "Hm."}]}, {"type": "text", "text": "Hi"}]),
        says("<|channel>thought\nHm.<channel|>Hi"),
    ],
)
async def test_reasoning_is_kept_apart_from_the_words(ask, message):
    await ask(message)
    assert (ask.reply.text, ask.reply.reasoning) == ("Hi", "Hm.")


@given(st.sampled_from(WRAPPINGS), PROSE, PROSE)
def test_any_wrapping_comes_off(wrapping, thought, words):
    assert split_reasoning(wrapping.format(thought) + words) == (words, thought)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("<think>My budget is", ""),
        ("Fine. <think>My budget is 90.</think> Book it.", "Fine. Book it."),
        ("I typed <think> by mistake.", "I typed <think> by mistake."),
        ('{"reason": "It said </think>."}', '{"reason": "It said </think>."}'),
    ],
)
def test_markup_in_odd_places(text, words):
    assert split_reasoning(text)[0] == words


@given(*[st.integers(1, 10_000)] * 5, st.booleans(), st.booleans())
def test_tokens_are_counted_once_however_they_are_added_up(
    fresh, read, written, words, thought, cache_apart, thought_apart
):
    prompt, output = fresh + read + written, words + thought
    cache_apart &= not thought_apart  # No provider does both.
    usage = ReportedUsage.model_validate(
        {
            "prompt_tokens": fresh if cache_apart else prompt,
            "completion_tokens": words if thought_apart else output,
            "total_tokens": prompt + output,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": written,
            "completion_tokens_details": {"reasoning_tokens": thought},
        }
    )
    assert usage.tokens() == Tokens(prompt, output, read, written, thought)


async def test_reasoning_and_cache_tokens_are_priced(ask, route):
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 1110}
    usage["prompt_tokens_details"] = {"cached_tokens": 50, "cache_write_tokens": 20}
    prices = {"prompt_price": 2, "completion_price": 10}
    prices |= {"cached_prompt_price": 1, "cache_write_price": 3}
    await ask(completion(says("Hi"), usage=usage), cost_1m_token_dollar=prices, **route)
    assert (ask.usage.output_tokens, ask.usage.cached_input_tokens) == (1010, 50)
    assert known_cost(ask.usage) == pytest.approx((30 * 2 + 50 + 20 * 3 + 1010 * 10) / 1e6)


async def test_a_cost_that_the_provider_states_is_used(ask, route):
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "cost": 0.25, "is_byok": True}
    usage["cost_details"] = {"upstream_inference_cost": 1}
    await ask(completion(says("Hi"), usage=usage), **route)
    assert known_cost(ask.usage) == 1.25


@pytest.mark.parametrize(
    ("body", "seconds"),
    [
        ('{"message": "Please retry in 40.2s.", "details": [{"retryDelay": "41s"}]}', 41),
        ("Please try again in 1m2.5s.", 62.5),
        ("Please try again in 350ms.", 0.35),
        ("Please retry after 9 seconds.", 9),
        ('{"metadata": {"raw": "{\\"retry_after\\": 4}"}}', 4),
        ("You may send 30 requests in 60s.", None),
    ],
)
def test_a_delay_is_read_from_the_body(body, seconds):
    assert requested_delay({}, body) == pytest.approx(seconds)


async def test_a_delay_in_the_body_is_honoured(ask, route):
    await ask(refusal("Slow down.", 429, details=[{"retryDelay": "0.2s"}]), says("Hi"), **route)
    assert ask.usage.retry_wait_seconds >= 0.2


@pytest.mark.parametrize("is_named", [True, False])
async def test_no_proxy_may_name_a_port(ask, route, stub, monkeypatch, is_named):
    """The stub is the proxy too, which is asked for a whole address and not a path."""
    monkeypatch.setenv("http_proxy", stub.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", f"127.0.0.1:{stub.server_port if is_named else 1}")
    await ask(**route)
    assert stub.heads[0][0].startswith("/") == is_named
