"""How fast the judge service runs a student on held-out references, and in how much memory."""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc

from judge_service.labels.gold import read_gold_labels
from vitascope.v1 import judge_pb2 as pb
from vitascope.v1.judge_pb2_grpc import JudgeServiceStub
from vitascope.v1.reference_pb2 import SPLIT_EVALUATION, Reference


def measure(judge: JudgeServiceStub, references: list[Reference]) -> None:
    request = pb.PrepareSignalsRequest()
    request.choice.ids.extend({reference.signal for reference in references})
    request.choice.model.name = "student"
    started = time.monotonic()
    signals = {signal.id: signal for signal in judge.PrepareSignals(request).signals}
    print(f"loading: {time.monotonic() - started:.1f} s")

    def ask(reference: Reference) -> tuple[float, int]:
        began, signal = time.monotonic(), signals[reference.signal]
        answer = judge.Diagnose(
            pb.DiagnoseRequest(trajectory=reference.trajectory, signals=[signal])
        )
        return time.monotonic() - began, answer.diagnosis.results[0].units

    for at_once in (1, 16):
        started = time.monotonic()
        with ThreadPoolExecutor(at_once) as pool:
            waits, units = zip(*pool.map(ask, references), strict=True)
        seconds = time.monotonic() - started
        print(
            f"{at_once:2} at once: {sum(units) / seconds:.1f} units and {len(waits) / seconds:.1f} "
            f"items a second, median wait {statistics.median(waits):.2f} s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("student", type=Path)
    parser.add_argument("references", type=Path)
    parser.add_argument("--items", type=int, default=64)
    options = parser.parse_args()
    held_out = [r for r in read_gold_labels([options.references]) if r.split == SPLIT_EVALUATION]
    with tempfile.TemporaryDirectory() as folder:
        entry = {"name": "student", "model": f"local:{options.student.resolve()}"}
        (models := Path(folder, "models.yaml")).write_text(json.dumps({"models": [entry]}))
        command = [sys.executable, "-m", "vitascope_cli", "serve", "judge", "--json"]
        command += ["--listen", "127.0.0.1:0", "--models", str(models)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout
                address = json.loads(server.stdout.readline())["address"]
                with grpc.insecure_channel(address) as channel:
                    measure(JudgeServiceStub(channel), held_out[: options.items])
            finally:
                server.terminate()
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(f"peak memory: {peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MiB")


if __name__ == "__main__":
    main()
