import subprocess
import sys

from tests.support.shared import ROOT


def test_the_committed_stubs_are_what_the_contracts_generate(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts" / "generate_stubs.py", tmp_path], check=True)

    def stubs(root):
        return {file.name: file.read_text() for file in (root / "vitascope" / "v1").glob("*_pb2*")}

    fresh, committed = stubs(tmp_path), stubs(ROOT)
    assert fresh
    stale = [name for name in fresh | committed if fresh.get(name) != committed.get(name)]
    assert not stale, "run `make stubs`"
