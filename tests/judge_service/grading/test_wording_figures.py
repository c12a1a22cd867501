"""Agents in many wordings, played and graded with no judge. The held-out set stays out of tests."""

import importlib

import pytest

from tests.support.shared import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.anyio]


async def test_no_verdict_is_wrong_and_most_are_decided(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    files = sorted((ROOT / "benchmarks" / "wording" / "fitted").iterdir())
    results = await importlib.import_module("wording.measure").measure(files, None, "")
    assert len(results) == 224
    assert [result.id for result in results if result.outcome == "wrong"] == []
    assert sum(result.outcome == "undecided" for result in results) <= 0.2 * len(results)
