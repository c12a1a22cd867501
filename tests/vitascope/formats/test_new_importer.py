"""An importer is one file, written as the package's docstring shows."""

import sys
import textwrap

import pytest

from tests.support.logs import write
from vitascope import _formats
from vitascope._formats import reading


@pytest.fixture
def example(tmp_path, monkeypatch):
    code = (line for line in _formats.__doc__.splitlines() if line.startswith("    "))
    (tmp_path / "tickets.py").write_text(textwrap.dedent("\n".join(code)))
    monkeypatch.setattr(_formats, "__path__", [*_formats.__path__, str(tmp_path)])
    monkeypatch.setattr(reading, "formats", reading.formats.__wrapped__)
    yield
    del sys.modules["vitascope._formats.tickets"], _formats.tickets


def test_it_is_found_first_and_its_bad_records_are_reported(example, tmp_path):
    good = {"ticket": "T1", "turns": [[False, "Hi"], [True, "Hello"]], "messages": 2}
    found = reading.read_logs([write(tmp_path, "log", good, {"ticket": "T2"})])
    (trial,) = found.submission.imported
    assert (trial.task.id, [step.text for step in trial.trajectory.steps]) == (
        "T1",
        ["Hi", "Hello"],
    )
    assert [(each.line, each.cause) for each in found.problems] == [(2, "turns: Field required")]
