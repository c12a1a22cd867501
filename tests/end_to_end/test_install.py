"""The main command, outside the checkout, from a clean install."""

import shutil
import subprocess
import sys
import venv

import pytest

from tests.support.processes import MODELS, Cli, scripted_server
from tests.support.shared import ROOT, require_program

pytestmark = pytest.mark.slow


def built_wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    require_program("git")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_a_clean_install_runs_and_reports(tmp_path, source):
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env" / "bin"
    subprocess.run(
        [programs / "pip", "install", "--no-compile", "--quiet", source(tmp_path)], check=True
    )
    shutil.copy(ROOT / "examples" / "tasks.json", tmp_path)
    cli = Cli(tmp_path, [programs / "vitascope"])
    with scripted_server(tmp_path / "models.yaml"):
        cli(
            "run",
            "tasks.json",
            "--models",
            "models.yaml",
            *MODELS,
            "--num-trials",
            4,
            "--max-concurrency",
            64,
            "--name",
            "first",
        )
    report = cli.json("report", "first")
    assert (report["passed"], report["state_match"]) == (8, 0.5)
    shutil.rmtree(tmp_path / "env")
