"""What can be checked of the Dockerfile without a container engine."""

import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from email import message_from_bytes

import pytest
import yaml

from tests.helm.chart import CHART
from tests.support.shared import ROOT

pytestmark = pytest.mark.slow

DOCKERFILE = (ROOT / "Dockerfile").read_text()


def copy_build_context(folder):
    rules = re.findall(r"^[^#\n].*", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    first, *kept, last = rules
    assert (first, last) == ("*", "**/__pycache__")
    folder.mkdir()
    for source in (ROOT / rule.removeprefix("!") for rule in kept):
        if source.is_dir():
            shutil.copytree(
                source, folder / source.name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(source, folder)
    return folder


def test_the_build_context_is_enough_for_what_the_dockerfile_installs(tmp_path):
    context = copy_build_context(tmp_path / "context")
    subprocess.run([sys.executable, "-m", "build", "--wheel", context], check=True)
    with zipfile.ZipFile(next(context.glob("dist/*.whl"))) as wheel:
        names = wheel.namelist()
        (metadata,) = [message_from_bytes(wheel.read(n)) for n in names if n.endswith("/METADATA")]

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert set(packages) <= {name.partition("/")[0] for name in names}
    constraints, extras = re.search(r'pip install .*-c (\S+) "\.\[(.+)\]"', DOCKERFILE).groups()
    assert (context / constraints).is_file()
    assert set(extras.split(",")) <= set(metadata.get_all("Provides-Extra"))


def test_the_chart_runs_the_image_as_its_own_user():
    ids = yaml.safe_load((CHART / "values.yaml").read_text())["defaults"]["podSecurityContext"]
    assert f"\nUSER {ids['runAsUser']}:{ids['runAsGroup']}\n" in DOCKERFILE
