"""A real, very small model in all three roles. It proves the wire, and nothing about scores."""

import json

import pytest

from tests.support import samples
from tests.support.real_model import serve_real_model
from tests.support.shared import require_program

pytestmark = pytest.mark.slow


def test_one_real_model_plays_agent_user_and_judge(cli):
    require_program("llama-server")
    task = samples.task(
        instructions="You want chicken rice delivered.", rubrics=["Chicken rice is ordered"]
    )
    (cli.folder / "tasks.json").write_text(json.dumps([task]))
    with serve_real_model() as url:
        entry = {"name": "small", "base_url": url, "max_tokens": 200}
        (cli.folder / "models.yaml").write_text(json.dumps({"models": [entry]}))
        roles = [
            word for role in ("agent", "user", "evaluator") for word in (f"--{role}-llm", "small")
        ]
        # The dummy user ends the talk after one turn, which this model would never do.
        flags = [
            "--user",
            "dummy_user",
            "--domain",
            "delivery",
            "--max-steps",
            12,
            "--name",
            "real",
        ]
        cli("run", "tasks.json", *roles, *flags, timeout=900)
    (trial,) = cli.trials("real")
    assert trial["verdict"] in ("passed", "failed")
    assert trial["steps"][0]["text"]
    assert any(step["kind"] == "tool" for step in trial["steps"])
    assert trial["grades"][0]["criteria"][0]["reason"]
    assert all(usage["output_tokens"] > 0 for usage in trial["usage"].values())
