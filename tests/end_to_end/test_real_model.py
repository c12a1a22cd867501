"""A real, very small model in all three roles. It proves the wire, and nothing about scores.

What such a model chooses differs from one processor to the next, so nothing here rests on that.
"""

import json

import pytest

from tests.support import authored
from tests.support.real_model import serve_real_model
from tests.support.shared import require_program

pytestmark = pytest.mark.slow


def play(cli, url, name, *flags, tool_choice):
    models = [
        {"name": "agent", "tool_choice": tool_choice},
        # Left to itself it may speak as the assistant, which the guard refuses.
        {"name": "user", "grammar": 'root ::= "What is my " [a-z]{1,12} "?"'},
        # Nudged toward ending a JSON string, which it otherwise seldom does.
        {"name": "judge", "logit_bias": [['.",', 9]]},
    ]
    config = {"default": {"base_url": url, "max_tokens": 100}, "models": models}
    (cli.folder / "models.yaml").write_text(json.dumps(config))
    cli("run", "task.json", "--agent-llm", "agent", "--name", name, *flags, status=(0, 3))
    (trial,) = cli.trials(name)
    return trial


def test_one_real_model_calls_a_tool_and_plays_agent_user_and_judge(cli):
    require_program("llama-server")
    task = authored.task(
        available_tools=["get_user_profile"],
        user_request="What is my name?",
        graders={"outcome": ["The agent answers the user."]},
    )
    del task["solution"], task["user"]
    (cli.folder / "task.json").write_text(json.dumps(task))
    with serve_real_model() as url:
        # The chat template's examples leave it no doubt that a call is wanted.
        calling = play(cli, url, "calling", "--max-steps", 4, tool_choice="auto")
        # The dummy user ends the talk after one turn, which this model would never do.
        others = "--user", "dummy_user", "--user-llm", "user", "--evaluator-llm", "judge"
        talking = play(cli, url, "talking", *others, tool_choice="none")
    assert calling["steps"][1]["tool"] == "get_user_profile"
    assert calling["usage"]["agent"]["requests"] >= 2  # So the server took the result back.
    assert [step["kind"] for step in talking["steps"] if step["text"]] == ["user", "agent"]
    assert all(usage["output_tokens"] > 0 for usage in talking["usage"].values())
    # It may ramble until its answer is cut off, and then the judge is to blame.
    assert talking["blame"] == "judge" or talking["grades"][0]["criteria"][0]["reason"]
