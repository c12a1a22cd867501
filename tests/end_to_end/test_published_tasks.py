"""Every published and sample task through all four services, against the scripted model server."""

import pytest

from tests.support.processes import MODELS, scripted_server
from tests.support.shared import SHARED, TASKS, needs_shared

pytestmark = [pytest.mark.slow, needs_shared]
TIMING = ("span_id", "duration_seconds", "reply_seconds")


def played(cli, name, concurrency, *where):
    run = "run", TASKS, *MODELS, "--name", name, "--max-concurrency", concurrency
    report = cli.json(*run, *where, timeout=600)
    assert (report["tasks"], report["invalid"], report["ungraded"]) == (320, 0, 0)
    return {
        (trial["suite"], trial["language"], trial["task_id"]): [
            {key: value for key, value in step.items() if key not in TIMING}
            for step in trial["steps"]
        ]
        for trial in cli.trials(name, *where)
    }


def test_steps_are_the_same_at_any_concurrency_and_in_separate_processes(cli):
    with scripted_server(cli.folder / "models.yaml", script=SHARED / "bench" / "fake_llm.py"):
        alone = played(cli, "alone", 1)
        assert played(cli, "together", 64) == alone
        with cli.four_processes() as address:
            assert played(cli, "apart", 64, "--server", address) == alone
    paid = [
        any(step.get("tool") == "pay_delivery_order" and step["outcome"] == "ok" for step in steps)
        for (suite, _, _), steps in alone.items()
        if suite == "delivery"
    ]
    assert len(paid) == 200
    assert sum(paid) >= 195
