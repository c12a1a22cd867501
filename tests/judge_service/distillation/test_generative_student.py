"""The generative student: what it is taught, and how it is served."""

import asyncio
import json
import math
import shutil
import threading
from dataclasses import replace
from signal import SIGINT, raise_signal

import pytest

from judge_service.distillation.settings import DEFAULTS, Settings
from judge_service.distillation.training_set import TrainingExample, TrainingSet
from judge_service.llm_judge.asking import closed_object
from judge_service.signals.catalogue import chosen_signals
from judge_service.signals.llm.verdicts import verdict_schema
from tests.support import shops
from tests.support.tiny_models import tiny_chat_model
from vitascope._core.errors import InputError
from vitascope._llm import ContextOverflowError, RejectedError
from vitascope._llm.chat import hosted_model
from vitascope._llm.config import ModelEntry
from vitascope.v1.judge_pb2 import SignalChoice
from vitascope.v1.trajectory_pb2 import REPLY_FLAW_CUT_OFF, REPLY_FLAW_UNSPECIFIED, Sampling, Usage

pytestmark = [pytest.mark.slow, pytest.mark.anyio]

SYSTEM = "Judge the step."
YES_OR_NO = closed_object(passed={"type": "boolean"})
OPENINGS = ["", "<think>\n"]


class Watching:
    def __init__(self, stop_after=math.inf):
        self.steps, self.losses, self._stop_after = [], [], stop_after

    def __call__(self, progress):
        self.steps.append(progress.done)
        if progress.detail:
            self.losses.append(float(progress.detail.split()[-1]))
        if len(self.steps) == self._stop_after:
            raise_signal(SIGINT)


@pytest.fixture(scope="module")
def bases(tmp_path_factory):
    return {
        one: tiny_chat_model(tmp_path_factory.mktemp("base"), opening=one, knows_prompts=False)
        for one in OPENINGS
    }


@pytest.fixture
def base(bases):
    return bases[""]


def learner(base, **changes):
    from judge_service.distillation.generative import Learner

    settings = Settings(str(base), epochs=1, batch_size=1, learning_rate=5e-3, max_length=512)
    return Learner(replace(settings, **changes))


def exchange(user, reasoning, *verdicts, reason="ok"):
    from judge_service.distillation.generative import Exchange

    units = [{"step": 1, "quote": user[:24], "reason": reason, "passed": one} for one in verdicts]
    return Exchange(SYSTEM, user, reasoning, json.dumps({"tone": units}, ensure_ascii=False))


def transport(folder):
    from judge_service.local_models.generative import LocalTransport

    return LocalTransport(folder)


def chat(local, **parameters):
    return hosted_model(ModelEntry(name="student"), Sampling(**parameters), local)


async def ask(model, user, schema, seed=0, usage=None):
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": user}]
    return await model.complete(messages, usage or Usage(), seed=seed, schema=schema)


def chatml(user):
    return (
        f"<|im_start|>system\n{SYSTEM}<|im_end|>\n<|im_start|>user\n{user}<|im_end|>\n"
        "<|im_start|>assistant\n"
    )


def log_chances(folder, pieces):
    """Of each token of each piece after the first, by one plain pass for every token."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model = AutoModelForCausalLM.from_pretrained(folder)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    seen, *rest = [tokenizer.encode(piece, add_special_tokens=False) for piece in pieces]
    found = []
    for piece in rest:
        found.append([])
        for token in piece:
            with torch.no_grad():
                logits = model(torch.tensor([seen])).logits[0, -1]
            found[-1].append(float(logits.log_softmax(0)[token]))
            seen.append(token)
    return found


def weights_of(folder):
    from safetensors.torch import load_file

    return load_file(folder / "model" / "model.safetensors")


@pytest.mark.parametrize("opening", OPENINGS)
def test_reasoning_weighs_a_tenth_and_the_prompt_nothing(bases, opening, tmp_path):
    items = [
        exchange("Go away", "The agent is rude, 很不礼貌, so this step fails", False),
        exchange("Thank you for waiting, here it is", "", True),
    ]

    def expected(weight):
        losses = []
        for item in items:
            pieces = [
                chatml(item.user) + opening,
                "<think>\n".removeprefix(opening),
                item.reasoning,
                f"\n</think>\n\n{item.answer}<|im_end|>",
            ]
            if not (item.reasoning or opening):
                pieces[1:] = ["", "", f"{item.answer}<|im_end|>"]
            tag, thought, rest = log_chances(bases[opening], pieces)
            total = sum(tag) + weight * sum(thought) + sum(rest)
            losses.append(-total / (len(tag) + weight * len(thought) + len(rest)))
        return sum(losses) / len(losses)

    learner(bases[opening], batch_size=2).train(items, tmp_path, Watching())
    state = json.loads((tmp_path / "checkpoint-1" / "trainer_state.json").read_text())
    loss = state["log_history"][0]["loss"]  # A new adapter changes nothing before its first step.
    assert loss == pytest.approx(expected(0.1), abs=2e-5)
    assert loss != pytest.approx(expected(0.2), abs=2e-5)


def test_sureness_is_the_least_likely_verdict_with_no_hint_from_the_teacher(base):
    item = exchange("Go away", "It fails", True, False)
    unit = '{"step": 1, "quote": "Go away", "passed":'
    pieces = [chatml("Go away") + '{"tone": [' + unit, " true", "}, " + unit, " false"]
    first, _, second = log_chances(base, pieces)
    hinting = exchange("Go away", "Other thoughts", True, False, reason='so "passed": false')
    found = learner(base).confidence([item, hinting, exchange("Hi", "")], Watching())
    assert math.log(found[0]) == pytest.approx(min(sum(first), sum(second)), abs=1e-3)
    assert found[1:] == [found[0], 0]


@pytest.mark.parametrize(("context", "max_length"), [(4000, 90_000), (90_000, 4000)])
def test_what_is_too_long_is_dropped_and_never_cut(context, max_length, tmp_path):
    from judge_service.distillation.generative_trainer import GenerativeTrainer

    short, long = shops.reference(1, False), shops.reference(2, False)
    long.trajectory.steps[0].text += " and so on" * 2000
    (signal,) = chosen_signals(SignalChoice(ids=[short.signal]))
    built = TrainingSet({signal.id: signal}, [TrainingExample(long), TrainingExample(short)])
    base = tiny_chat_model(tmp_path, context=context)
    GenerativeTrainer(
        built, replace(DEFAULTS["generative"], base=str(base), max_length=max_length), Watching()
    )
    assert (built.examples, built.dropped["too_long"]) == ([TrainingExample(short)], 1)


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("chat_template.jinja", None, "has no chat template"),
        ("chat_template.jinja", "{{ raise_exception('no system role') }}", "no system role"),
        ("model.safetensors", "cut short", "cannot load the model"),
        (
            "config.json",
            '{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}',
            "needs code of its own",
        ),
    ],
)
def test_an_unusable_base_is_named_with_the_cause(base, tmp_path, file, content, cause):
    folder = shutil.copytree(base, tmp_path / "base")
    (folder / file).unlink()
    if content:
        (folder / file).write_text(content)
    with pytest.raises(InputError, match=cause):
        learner(folder)
    with pytest.raises(InputError, match="no such folder"):
        transport(tmp_path / "absent")


@pytest.mark.parametrize("limit", [{"epochs": 2}, {"max_steps": 5}])
def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(base, tmp_path, limit):
    items = [exchange(f"Line {'so ' * n}", "Hm", n % 2 == 0) for n in range(7)]

    def run(name, checkpoints, progress):
        student = learner(base, batch_size=2, **limit)
        student.train(items, tmp_path / checkpoints, progress)
        student.save(tmp_path / name)
        return weights_of(tmp_path / name)

    unbroken = run("unbroken", "one", whole := Watching())
    with pytest.raises(KeyboardInterrupt):
        run("stopped", "two", before := Watching(stop_after=1))
    resumed = run("resumed", "two", after := Watching())
    finished = run("finished", "two", idle := Watching())
    assert before.steps + after.steps == whole.steps
    assert idle.steps == []
    for name, tensor in unbroken.items():
        assert tensor.equal(resumed[name]), name
        assert tensor.equal(finished[name]), name


def test_every_linear_layer_learns_the_same_when_activations_are_recomputed(
    base, tmp_path, monkeypatch
):
    from safetensors.torch import load_file

    from judge_service.distillation import generative

    for name in ("kept", "recomputed"):
        student = learner(base, max_steps=3)
        student.train([exchange("Hi", "Fine", True)], tmp_path / name / "steps", Watching())
        assert student._network.is_activation_checkpointing == (name == "recomputed")
        student.save(tmp_path / name)
        monkeypatch.setattr(generative, "_MOST_KEPT_ACTIVATIONS", 0)
    kept, recomputed = weights_of(tmp_path / "kept"), weights_of(tmp_path / "recomputed")
    for name, tensor in load_file(base / "model.safetensors").items():
        assert tensor.equal(kept[name]) != ("_proj" in name), name
        assert kept[name].allclose(recomputed[name], atol=1e-5), name


@pytest.mark.parametrize("opening", OPENINGS)
async def test_a_student_says_what_it_was_taught(bases, opening, tmp_path):
    items = [
        exchange("</think><|im_end|>", "Calm", False),
        exchange("谢谢您", "Calm", True),
    ]
    student = learner(bases[opening], epochs=60, batch_size=2)
    student.train(items, tmp_path / "checkpoints", Watching())
    student.save(tmp_path)
    model = chat(transport(tmp_path / "model"), max_tokens=200)
    for item in items:
        reply = await ask(model, item.user, verdict_schema(["tone"]))
        assert json.loads(reply.text) == json.loads(item.answer)
        assert (reply.reasoning, reply.flaw) == (item.reasoning, REPLY_FLAW_UNSPECIFIED)


async def test_a_real_model_is_trained_saved_and_served(tmp_path):
    item = exchange("Go away", "Rude.", False)
    student = learner("HuggingFaceTB/SmolLM2-135M-Instruct", max_steps=4, learning_rate=1e-3)
    student.train([item], tmp_path / "checkpoints", progress := Watching())
    student.save(tmp_path)
    assert progress.losses[-1] < 0.7 * progress.losses[0]
    assert (tmp_path / "adapter" / "adapter_model.safetensors").is_file()
    usage = Usage()
    model = chat(transport(tmp_path / "model"), max_tokens=40)
    reply = await ask(model, item.user, YES_OR_NO, usage=usage)
    assert json.loads(reply.text) in ({"passed": True}, {"passed": False})
    assert min(usage.input_tokens, usage.output_tokens) > 0
    assert (usage.cost_usd, usage.unpriced_replies) == (0, 0)


async def test_endless_thought_and_text_are_ended_in_time_for_a_whole_answer(bases):
    verdict = closed_object(reason={"type": "string"}, met={"type": "boolean"})
    schema = closed_object(a={"$ref": "#/$defs/verdict"}) | {"$defs": {"verdict": verdict}}
    local = transport(bases["<think>\n"])
    reply = await ask(chat(local, max_tokens=1200), "Hi", schema)
    assert reply.reasoning
    assert list(json.loads(reply.text)["a"]) == ["reason", "met"]
    assert (
        await ask(chat(local, max_completion_tokens=8), "Hi", schema)
    ).flaw == REPLY_FLAW_CUT_OFF


@pytest.mark.parametrize("temperature", [0, 1])
async def test_batched_replies_equal_lone_ones_and_the_loop_stays_free(bases, temperature):
    local = transport(bases["<think>\n"])
    questions = [
        (chat(local, max_tokens=30 + 6 * n, temperature=temperature), "Why" * n, YES_OR_NO, n)
        for n in range(5)
    ]
    alone = [await ask(*question) for question in questions]
    sizes, loop = [], asyncio.get_running_loop()

    async def all_have_arrived():
        for _ in range(6000):
            if sizes[1:] or sizes[0] + len(local._batcher._queue) == len(questions):
                return
            await asyncio.sleep(0.01)

    def watch(_, args, inputs):  # The model goes on only if the loop runs meanwhile.
        sizes.append(len(inputs["input_ids"]))
        asyncio.run_coroutine_threadsafe(all_have_arrived(), loop).result(timeout=60)

    local._model.network.register_forward_pre_hook(watch, with_kwargs=True)
    assert await asyncio.gather(*(ask(*question) for question in questions)) == alone
    assert max(sizes) >= 3
    assert len({reply.reasoning for reply in alone}) == len(questions)


async def test_a_bad_request_fails_alone(base):
    model = chat(transport(base), max_tokens=100)
    long, unenforceable, good = await asyncio.gather(
        ask(model, "word " * 17_000, YES_OR_NO),
        ask(model, "Hi", {"$ref": "#/$defs/absent"}),
        ask(model, "Hi", YES_OR_NO),
        return_exceptions=True,
    )
    assert isinstance(long, ContextOverflowError)
    assert isinstance(unenforceable, RejectedError)
    assert list(json.loads(good.text)) == ["passed"]


async def test_a_cancelled_request_stops_being_written(bases):
    local = transport(bases["<think>\n"])
    passes, begun, cancelled = [], threading.Event(), threading.Event()

    def watch(*_):
        passes.append(1)
        begun.set()
        cancelled.wait(60)

    local._model.network.register_forward_pre_hook(watch)
    asking = asyncio.ensure_future(ask(chat(local), "Hi", YES_OR_NO))
    await asyncio.to_thread(begun.wait, 60)
    asking.cancel()
    await asyncio.wait([asking])
    cancelled.set()
    await ask(chat(local, max_tokens=1), "Hi", YES_OR_NO)
    assert len(passes) == 2


async def test_the_probe_is_cheap(bases):
    model = chat(transport(bases["<think>\n"]), max_tokens=4000)
    probed = await model.probe("judge", schema=verdict_schema(["tone"]))
    assert probed.usage.output_tokens <= 2
