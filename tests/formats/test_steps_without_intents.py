"""The first release stored only the words of a scripted user. `v1/dining.db.gz` is such a store."""

import gzip
from pathlib import Path

import pytest

STORE = "--store", "old.db"


@pytest.fixture(autouse=True)
def _old_store(tmp_path):
    packed = (Path(__file__).parent / "v1" / "dining.db.gz").read_bytes()
    (tmp_path / "old.db").write_bytes(gzip.decompress(packed))


def outcomes(cli):
    trials = cli.trials("dining", *STORE)
    return {t["task_id"]: (t["verdict"], t["cause"], len(t["findings"])) for t in trials}


def test_they_are_graded_and_diagnosed_as_they_were(cli):
    before = outcomes(cli)
    assert before["team-dinner"] == ("passed", None, 0), "which takes the user's consent"
    cli("grade", "dining", *STORE)
    cli("diagnose", "dining", *STORE)
    assert outcomes(cli) == before


def test_a_replay_does_not_make_a_change_of_mind_again(cli):
    (trial,) = (t for t in cli.trials("dining", *STORE) if t["task_id"] == "book-club-grows")
    (change,) = (step for step in trial["steps"] if "eight people" in step["text"])
    cli(
        "replay",
        "dining",
        "book-club-grows",
        "--from-step",
        change["index"] + 1,
        "--name",
        "again",
        *STORE,
    )
    (again,) = cli.trials("again", *STORE)
    assert sum("eight people" in step["text"] for step in again["steps"]) == 1
