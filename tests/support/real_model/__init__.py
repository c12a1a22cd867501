"""Serves a real, small chat model over an OpenAI-compatible API."""

import socket
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path

__all__ = ["serve_real_model"]

MODEL_NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
# The model's own template drops tools without a word.
CHAT_TEMPLATE = Path(__file__).with_name("chat_template.jinja")
HOST = "127.0.0.1"
CONTEXT_TOKENS = 8192  # All that the model was trained for.
STARTUP_SECONDS = 120
SHUTDOWN_SECONDS = 10
LOG_TAIL_LINES = 30


@contextmanager
def serve_real_model():
    """Runs the `llama-server` on PATH and yields its base URL, which ends in /v1."""
    model_file = _cached_model_file()
    port = _free_port()
    command = [
        "llama-server",
        "--jinja",
        "--offline",
        *("--model", model_file),
        *("--host", HOST),
        *("--port", str(port)),
        *("--ctx-size", str(CONTEXT_TOKENS)),
        *("--parallel", "1"),
        # Threads wait on each other, and crawl when other work takes a core.
        *("--threads", "1"),
        # After a long prompt, these make a CPU generate about four times as fast.
        *("--flash-attn", "off"),
        *("--cache-type-k", "f32"),
        *("--cache-type-v", "f32"),
        *("--chat-template-file", CHAT_TEMPLATE),
    ]
    with tempfile.TemporaryDirectory() as log_folder:
        log_file = Path(log_folder, "llama-server.log")
        with log_file.open("wb") as log:
            server = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=subprocess.STDOUT
            )
        try:
            _wait_until_healthy(server, port, log_file)
            yield f"http://{HOST}:{port}/v1"
        finally:
            _stop(server)


def _cached_model_file():
    cache = Path.home() / ".cache" / "vitascope-tests"
    model_file = cache / f"{MODEL_NAME.split('/')[-1]}.gguf"
    if not model_file.exists():
        # Imported late so that collecting tests needs none of the converter's packages.
        from .convert import write_gguf

        cache.mkdir(parents=True, exist_ok=True)
        # Renamed into place so that an interrupted run leaves no half-written model.
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            unfinished = Path(scratch, model_file.name)
            write_gguf(MODEL_NAME, unfinished)
            unfinished.replace(model_file)
    return model_file


def _free_port():
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


def _wait_until_healthy(server, port, log_file):
    deadline = time.monotonic() + STARTUP_SECONDS
    while not _is_healthy(port):
        if server.poll() is not None:
            raise _startup_error(f"exited with status {server.returncode}", log_file)
        if time.monotonic() > deadline:
            raise _startup_error(f"was not healthy after {STARTUP_SECONDS} s", log_file)
        time.sleep(0.1)


def _is_healthy(port):
    try:
        with closing(HTTPConnection(HOST, port, timeout=2)) as connection:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False


def _startup_error(problem, log_file):
    tail = log_file.read_text(errors="replace").splitlines()[-LOG_TAIL_LINES:]
    return RuntimeError("\n".join([f"llama-server {problem}. Its log ends:", *tail]))


def _stop(server):
    server.terminate()
    try:
        server.wait(SHUTDOWN_SECONDS)
    except subprocess.TimeoutExpired:
        server.kill()
        server.wait()
