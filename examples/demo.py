"""Run the example tasks with no API key. Agent and user are scripts, and the state is graded."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> int:
    script = ROOT / "benchmarks" / "fake_llm.py"
    with (
        subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, text=True) as server,
        tempfile.TemporaryDirectory() as folder,
    ):
        try:
            assert server.stdout
            default = {"base_url": server.stdout.readline().strip()}
            names = [{"name": "scripted-agent"}, {"name": "scripted-user"}]
            models = Path(folder, "models.yaml")
            models.write_text(json.dumps({"default": default, "models": names}))
            command = [
                sys.executable,
                "-m",
                "vitascope_cli",
                "run",
                str(ROOT / "examples/tasks.json"),
            ]
            command += ["--models", str(models), "--num-trials", "4", "--evaluation-type", "state"]
            command += ["--agent-llm", "scripted-agent", "--user-llm", "scripted-user"]
            return subprocess.run(command, check=False).returncode
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(main())
