"""One table decides whether a run may be resumed, and whether two runs compare."""

import random
from copy import deepcopy
from operator import attrgetter
from pathlib import Path

import pytest

from tests.support import samples
from tests.support.harness import a_run, load
from vitascope._analysis import comparability
from vitascope._analysis.comparability import FACTORS, differences
from vitascope._core.errors import InputError
from vitascope._core.submission import Submission
from vitascope.v1.orchestrator_pb2 import Fingerprints, Report, Trial

FREE_IN_A_COMPARISON = {"agent", "agent version", "seed", "replay_of", "num_trials"}


def changed(run, names):
    other = deepcopy(run)
    for name in names:
        part, _, field = FACTORS[name].field.rpartition(".")
        value = FACTORS[name].of(run)
        setattr(attrgetter(part)(other), field, "other" if isinstance(value, str) else value - 1)
    return other


def test_every_fingerprint_is_a_factor():
    fields = {f"fingerprints.{field.name}" for field in Fingerprints.DESCRIPTOR.fields}
    assert fields <= {factor.field for factor in FACTORS.values()}


def test_any_change_stops_a_resumption_and_all_but_the_agents_stop_a_comparison():
    generator, run = random.Random(0), a_run(num_trials=2)
    for _ in range(100):
        names = set(generator.sample(list(FACTORS), generator.randint(0, 3)))
        other = changed(run, names)
        assert set(differences(run, other)) == names
        unlike = comparability.require_comparable([Report(run=run), Report(run=other)], force=True)
        assert bool(unlike) == bool(names - FREE_IN_A_COMPARISON)


def test_a_run_may_get_more_trials_and_other_limits_on_cost_and_concurrency():
    assert not differences(a_run(), a_run(num_trials=5, max_concurrency=1, max_cost_usd=2))


def submission(*ids, **settings):
    return Submission(a_run(**settings), [load(samples.task(task_id)) for task_id in ids])


def test_a_saved_run_goes_on_with_another_judge_and_in_its_own_world():
    saved, wanted = submission("a", "b"), submission("b", "a", judge={}, num_trials=2)
    saved.run.fingerprints.world = "v1"
    comparability.require_same_as_saved(Path("saved.json"), saved, wanted)
    assert wanted.run.fingerprints.world == "v1"


@pytest.mark.parametrize(
    ("ids", "settings", "named"),
    [
        ("b", {}, "tasks"),
        ("a", {"agent": {"kind": "example"}}, "agent"),
        ("a", {"user": {"kind": "scripted"}}, "user"),
        ("a", {"seed": 1}, r"seed \(it was 300\)"),
    ],
)
def test_a_saved_run_is_not_continued_as_another(ids, settings, named):
    with pytest.raises(InputError, match=rf"differs in: {named}\)"):
        comparability.require_same_as_saved(Path("f"), submission("a"), submission(ids, **settings))


def test_a_finished_saved_run_of_an_agent_with_no_version_is_refused():
    saved, wanted = (submission("a", agent={"kind": "grpc://127.0.0.1:1"}) for _ in range(2))
    saved.imported = [Trial()]
    with pytest.raises(InputError, match="its agent had no version"):
        comparability.require_same_as_saved(Path("f"), saved, wanted)
