"""The providers whose own APIs are not OpenAI's chat completions, reached through litellm."""

import json

import pytest

from judge_service.grading.answers import answer_schema
from tests.support import providers
from tests.support.providers import HELLO, KEY, TOOLS, refusal
from tests.support.stub_model import Http, in_order, says
from vitascope._core.usage import known_cost
from vitascope._llm import ContextOverflowError
from vitascope.v1 import trajectory_pb2 as pb

pytestmark = [pytest.mark.anyio, pytest.mark.slow]
CLAUDE, GEMINI = "anthropic/claude-sonnet-4-6", "gemini/gemini-3.8-flash"
GPT, OLLAMA, QWEN = "openai/gpt-5.6", "ollama/tiny", "dashscope/qwen3-32b"


def claude(*blocks, ending="end_turn", **usage):
    usage = {"input_tokens": 100, "output_tokens": 10} | usage
    head = {"id": "1", "type": "message", "role": "assistant", "model": "claude-sonnet-4-6"}
    return Http(200, head | {"content": blocks, "stop_reason": ending, "usage": usage})


def gemini(*parts, ending="STOP"):
    content = {"content": {"role": "model", "parts": parts}} if parts else {}
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 10, "thoughtsTokenCount": 90}
    usage["totalTokenCount"] = 200
    return Http(200, {"candidates": [content | {"finishReason": ending}], "usageMetadata": usage})


def responses(*output, status="completed", **fields):
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": "gpt-5.6"}
    return Http(200, head | {"status": status, "output": output, "usage": usage} | fields)


def gpt_says(text):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {"type": "message", "id": "msg_1", "role": "assistant", "content": content}


def ollama(text="Hi", ending="stop"):
    counts = {"prompt_eval_count": 100, "eval_count": 10}
    message = {"role": "assistant", "content": text}
    return Http(200, {"message": message, "done": True, "done_reason": ending} | counts)


def streamed(*deltas, ending="stop"):
    choices = [{"delta": delta} for delta in deltas] + [{"delta": {}, "finish_reason": ending}]
    chunks = [{"choices": [choice | {"index": 0}]} for choice in choices]
    chunks.append({"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})
    events = "".join(f"data: {json.dumps(chunk | {'id': '1'})}\n\n" for chunk in chunks)
    return Http(200, events + "data: [DONE]\n\n", {"Content-Type": "text/event-stream"})


BLOCKED = {"promptFeedback": {"blockReason": "OTHER"}, "usageMetadata": {"promptTokenCount": 9}}
REFUSAL = {"type": "refusal", "refusal": "I cannot."}
GPT_THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "seal"}


@pytest.fixture
def native(stub, connect):
    """A probed model, whose server gives these responses in order. `bodies` has its requests."""

    async def model(name, *replies, **entry):
        def answering(reply):
            return lambda request: model.bodies.append(request) or reply(request)

        base = stub.url if name in (GPT, QWEN) else stub.url.removesuffix("/v1")
        probed = await connect(model=name, base_url=None, api_base=base, api_key=KEY, **entry)
        stub.answer = answering(in_order(replies[-1]))
        model.record = (await probed.probe("agent", tools=TOOLS)).sent
        stub.answer = answering(in_order(*replies))
        return probed

    model.bodies = []
    return model


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        (
            CLAUDE,
            claude(
                {"type": "thinking", "thinking": "Hm.", "signature": "seal"},
                {"type": "text", "text": "Looking."},
                {"type": "tool_use", "id": "t1", "name": "book", "input": {"day": 1}},
            ),
            claude({"type": "text", "text": "Hi"}),
        ),
        (
            GEMINI,
            gemini(
                {"text": "Hm.", "thought": True},
                {"text": "Looking."},
                {"functionCall": {"name": "book", "args": {"day": 1}}, "thoughtSignature": "seal"},
            ),
            gemini({"text": "Hi"}),
        ),
        (
            GPT,
            responses(
                GPT_THOUGHT,
                gpt_says("Looking."),
                {"type": "function_call", "id": "fc_1", "call_id": "c1", "name": "book"}
                | {"arguments": '{"day": 1}'},
            ),
            responses(gpt_says("Hi")),
        ),
    ],
)
async def test_a_thinking_model_calls_a_tool_and_gets_its_seal_back(native, name, first, second):
    model = await native(name, first, second, think=True)
    usage = pb.Usage()
    reply = await model.complete(HELLO, usage, seed=7, tools=TOOLS)
    (call,) = reply.calls
    assert (reply.text, call.tool, json.loads(call.arguments_json)) == (
        "Looking.",
        "book",
        {"day": 1},
    )
    result = {"role": "tool", "tool_call_id": call.id, "content": "Booked"}
    assert (await model.complete([*HELLO, reply.message, result], usage, tools=TOOLS)).text == "Hi"
    assert '"seal"' in json.dumps(native.bodies[-1])
    assert known_cost(usage)


async def test_claudes_blocks_go_back_in_their_order(native):
    blocks = []
    for n in range(2):
        blocks.append({"type": "thinking", "thinking": "Hm.", "signature": f"seal{n}"})
        blocks.append({"type": "tool_use", "id": f"t{n}", "name": "book", "input": {"day": n}})
    model = await native(
        CLAUDE, claude(*blocks), claude({"type": "text", "text": "Hi"}), think=True
    )
    reply = await model.complete(HELLO, pb.Usage(), tools=TOOLS)
    results = [{"role": "tool", "tool_call_id": c.id, "content": "Booked"} for c in reply.calls]
    await model.complete([*HELLO, reply.message, *results], pb.Usage(), tools=TOOLS)
    assert native.bodies[-1]["messages"][1] == {"role": "assistant", "content": blocks}


async def test_geminis_broken_call_is_paid_for(native):
    model, usage = await native(GEMINI, gemini(ending="MALFORMED_FUNCTION_CALL")), pb.Usage()
    await model.complete(HELLO, usage, tools=TOOLS)
    assert (usage.input_tokens, usage.output_tokens, bool(known_cost(usage))) == (100, 100, True)


async def test_a_stream_that_ends_in_a_filter_is_filtered(native):
    error = json.dumps({"error": {"message": "Output data may contain inappropriate content."}})
    stream = Http(200, f"data: {error}\n\n", {"Content-Type": "text/event-stream"})
    model = await native(QWEN, lambda request: providers.open_qwen(request) or stream, think=True)
    assert (await model.complete(HELLO, pb.Usage(), tools=TOOLS)).flaw == pb.REPLY_FLAW_FILTERED


async def test_claude_thinks_although_the_entry_says_temperature_zero(native):
    def rule(request):
        if request.get("thinking") and request.get("temperature", 1) != 1:
            return refusal("Thinking needs a temperature of 1.")
        return claude({"type": "text", "text": "Hi"})

    model = await native(CLAUDE, rule, think=True, temperature=0)
    assert "temperature" in native.record.refused
    await model.complete(HELLO, pb.Usage(), seed=7, tools=TOOLS)
    assert native.bodies[-1]["thinking"]["type"] != "disabled"


async def test_claude_is_held_to_the_judges_schema_and_its_cache_is_counted(native):
    cache = {"cache_read_input_tokens": 9000, "cache_creation_input_tokens": 400}
    model = await native(CLAUDE, Http(529), claude({"type": "text", "text": "{}"}, **cache))
    usage = pb.Usage()
    await model.complete(HELLO, usage, schema=answer_schema(sliding=True))
    sent = json.dumps(native.bodies[-1])
    assert ('"unchanged"' in sent, '"maxItems"' in sent) == (True, False)
    assert (usage.input_tokens, usage.cached_input_tokens, usage.retries) == (9500, 9000, 1)
    assert known_cost(usage) == pytest.approx((100 * 3 + 9000 * 0.3 + 400 * 3.75 + 10 * 15) / 1e6)


async def test_geminis_thinking_is_counted_and_its_delay_honoured(native):
    quota = refusal("Over quota.", 429, code=429, details=[{"retryDelay": "0.2s"}])
    model, usage = await native(GEMINI, quota, gemini({"text": "Hi"})), pb.Usage()
    await model.complete(HELLO, usage, seed=7)
    assert (usage.output_tokens, usage.retry_wait_seconds >= 0.2) == (100, True)


def incomplete(reason, *output):
    return responses(*output, status="incomplete", incomplete_details={"reason": reason})


@pytest.mark.parametrize(
    ("name", "response", "flaw"),
    [
        (CLAUDE, claude({"type": "text", "text": "It"}, ending="max_tokens"), "CUT_OFF"),
        (CLAUDE, claude(ending="model_context_window_exceeded"), "CUT_OFF"),
        (CLAUDE, claude(ending="refusal"), "FILTERED"),
        (GEMINI, gemini(ending="MAX_TOKENS"), "CUT_OFF"),
        (GEMINI, gemini(ending="SAFETY"), "FILTERED"),
        (GEMINI, gemini(ending="RECITATION"), "FILTERED"),
        (GEMINI, Http(200, BLOCKED), "FILTERED"),
        (GPT, incomplete("max_output_tokens", GPT_THOUGHT), "CUT_OFF"),
        (GPT, incomplete("max_output_tokens", gpt_says("It")), "CUT_OFF"),
        (GPT, incomplete("content_filter"), "FILTERED"),
        (GPT, responses(gpt_says("") | {"content": [REFUSAL]}), "FILTERED"),
        (OLLAMA, Http(500, {"error": "prediction aborted, token repeat limit reached"}), "CUT_OFF"),
        (OLLAMA, ollama(ending="length"), "CUT_OFF"),
    ],
)
async def test_a_flawed_reply_is_named(native, name, response, flaw):
    model = await native(name, response, think=True, max_retries=0)
    reply = await model.complete(HELLO, pb.Usage(), tools=TOOLS)
    assert pb.ReplyFlaw.Name(reply.flaw) == f"REPLY_FLAW_{flaw}"


@pytest.mark.parametrize(
    ("name", "response"),
    [
        (GEMINI, gemini(ending="MALFORMED_FUNCTION_CALL")),
        (GEMINI, gemini(ending="TOO_MANY_TOOL_CALLS")),
        (OLLAMA, Http(500, {"error": "error parsing tool call: raw='{\"day\":', err=EOF"})),
        (OLLAMA, Http(500, {"error": "XML syntax error on line 2: unexpected EOF"})),
    ],
)
async def test_a_call_that_the_provider_could_not_parse_is_the_models(native, name, response):
    reply = await (await native(name, response)).complete(HELLO, pb.Usage(), tools=TOOLS)
    assert [call.tool for call in reply.calls] == ["malformed_call"]


async def test_commentary_is_no_part_of_a_final_answer(native):
    said = gpt_says("Let me see.") | {"phase": "commentary"}
    model = await native(
        GPT, responses(said, gpt_says("Hi") | {"phase": "final_answer"}), think=True
    )
    assert (await model.complete(HELLO, pb.Usage(), tools=TOOLS)).text == "Hi"


@pytest.mark.parametrize("reasons_unasked", [True, False])
async def test_a_deployment_that_asks_for_the_responses_api_gets_it(native, reasons_unasked):
    def rule(request):
        if "input" in request:
            return responses(gpt_says("Hi"))
        if reasons_unasked or "reasoning_effort" in request:
            return refusal("For tools with reasoning, use /v1/responses.")
        return says("I did not think.")

    model = await native("azure/prod", rule, think=True)
    assert (await model.complete(HELLO, pb.Usage(), tools=TOOLS)).text == "Hi"
    assert native.bodies[-1]["reasoning"] == {"effort": "medium"}


async def test_ollama_gets_room_for_a_reply_that_fills_its_context(native):
    full = ollama("Your ord", "length")
    full.body["prompt_eval_count"] = 4086
    model = await native(OLLAMA, lambda sent: ollama() if "num_ctx" in sent["options"] else full)
    assert (await model.complete(HELLO, pb.Usage())).text == "Hi"


async def test_a_failed_response_is_an_outage(native):
    failed = responses(status="failed", error={"code": "server_error", "message": "Sorry."})
    model, usage = await native(GPT, failed, responses(gpt_says("Hi")), think=True), pb.Usage()
    assert ((await model.complete(HELLO, usage, tools=TOOLS)).text, usage.retries) == ("Hi", 1)


async def test_a_model_that_thinks_only_in_a_stream_is_streamed(native):
    stream = streamed({"reasoning_content": "Hm."}, {"content": "H"}, {"content": "i"})
    model = await native(QWEN, lambda request: providers.open_qwen(request) or stream, think=True)
    usage = pb.Usage()
    reply = await model.complete(HELLO, usage, tools=TOOLS)
    assert (reply.text, reply.reasoning, usage.input_tokens) == ("Hi", "Hm.", 100)
    assert native.bodies[-1]["enable_thinking"]


async def test_ollama_gets_the_context_that_a_conversation_needs(native, stub):
    def small_by_default(request):
        if request["options"].get("num_ctx", 4096) >= 20_000:
            return ollama()
        overflow = Http(400, {"error": "the input length exceeds the context length"})
        return ollama("I forget.") if request.get("truncate", True) else overflow

    model = await native(OLLAMA, small_by_default)
    for _ in range(2):
        assert (await model.complete(HELLO, pb.Usage(), tools=TOOLS)).text == "Hi"
    assert [path for path, _ in stub.heads] == ["/api/chat"] * 4
    with pytest.raises(ContextOverflowError):
        await (await native(OLLAMA, small_by_default, num_ctx=8192)).complete(HELLO, pb.Usage())
