"""Reference material that is kept beside the checkout, and programs that slow tests need."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
VITABENCH = SHARED / "vitabench"
TASKS = VITABENCH / "raw" / "tasks"

needs_shared = pytest.mark.skipif(
    not VITABENCH.is_dir(), reason="VitaBench's files are not beside the checkout, in ../shared"
)


def require_program(name):
    if shutil.which(name) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on the PATH")
