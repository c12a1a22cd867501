"""A real, very small model in all three roles. It proves the wire, and nothing about scores.

What such a model chooses differs from one processor to the next, so nothing here rests on that.
"""

import json

import pytest

from tests.support import authored
from tests.support.real_model import serve_real_model
from tests.support.shared import require_program

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def url():
    require_program("llama-server")
    with serve_real_model() as url:
        yield url


@pytest.fixture
def play(cli, url):
    def one_trial(*flags, tool_choice):
        task = authored.task(
            available_tools=["get_user_profile"],
            user_request="What is my name?",
            graders={"outcome": ["The agent answers the user."]},
        )
        del task["solution"], task["user"]
        (cli.folder / "task.json").write_text(json.dumps(task))
        models = [{"name": "small"}, {"name": "agent", "tool_choice": tool_choice}]
        config = {"default": {"base_url": url, "max_tokens": 120}, "models": models}
        (cli.folder / "models.yaml").write_text(json.dumps(config))
        flags += "--agent-llm", "agent", "--evaluator-llm", "small", "--name", "real"
        cli("run", "task.json", *flags, status=(0, 3))
        (trial,) = cli.trials("real")
        return trial

    return one_trial


def test_its_tool_calls_reach_the_world(play):
    trial = play("--max-steps", 5, tool_choice="required")
    calls = [(step["tool"], step["outcome"]) for step in trial["steps"] if step["kind"] == "tool"]
    assert len(calls) >= 2  # So it has read the first result, too.
    assert set(calls) == {("get_user_profile", "ok")}


def test_it_plays_agent_user_and_judge(play):
    # The dummy user ends the talk after one turn, which this model would never do.
    trial = play("--user", "dummy_user", "--user-llm", "small", tool_choice="none")
    assert [step["kind"] for step in trial["steps"] if step["text"]] == ["user", "agent"]
    assert all(usage["output_tokens"] > 0 for usage in trial["usage"].values())
    # It may ramble until its answer is cut off, and then the judge is to blame.
    assert trial["blame"] == "judge" or trial["grades"][0]["criteria"][0]["reason"]
