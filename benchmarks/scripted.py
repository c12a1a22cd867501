"""Starting the scripted model server for a benchmark."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def scripted_models(models_file: Path, *arguments: str) -> Iterator[None]:
    """During the block, `models_file` names a server with the models agent, user and judge."""
    command = [sys.executable, str(Path(__file__).with_name("fake_llm.py")), *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            default = {"base_url": server.stdout.readline().strip()}
            models = [{"name": name} for name in ("agent", "user", "judge")]
            models_file.write_text(json.dumps({"default": default, "models": models}))
            yield
        finally:
            server.terminate()
