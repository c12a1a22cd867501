"""Write the Python stubs of the contracts: `generate_stubs.py [FOLDER]`."""

import re
import sys
import sysconfig
from importlib.resources import files
from pathlib import Path

from grpc_tools import protoc

ROOT = Path(__file__).resolve().parent.parent
# The generators make a stub refuse any runtime older than their own, though it needs nothing
# new. `make test-floors` shows that it runs on the oldest that pyproject.toml allows.
_VERSION_CHECKS = re.compile(
    r"^# NO CHECKED-IN PROTOBUF GENCODE\n"
    r"|^# Protobuf Python Version: .*?\n"
    r"|^from google.protobuf import runtime_version .*?\n"
    r"|^_runtime_version.ValidateProtobufRuntimeVersion\(.*?^\)\n"
    r"|^import warnings\n"
    r"|^\nGRPC_GENERATED_VERSION = .*?^    \)\n",
    re.MULTILINE | re.DOTALL,
)


def generate(output: Path) -> int:
    status = _run_protoc(output)
    for stub in (output / "vitascope" / "v1").glob("*_pb2*.py"):
        stub.write_text(_VERSION_CHECKS.sub("", stub.read_text("utf-8")), "utf-8")
    return status


def _run_protoc(output: Path) -> int:
    plugins = Path(sysconfig.get_path("scripts"))
    return int(
        protoc.main(
            [
                "protoc",
                f"--proto_path={ROOT / 'protos'}",
                f"--proto_path={files('grpc_tools') / '_proto'}",
                f"--plugin=protoc-gen-mypy={plugins / 'protoc-gen-mypy'}",
                f"--plugin=protoc-gen-mypy_grpc={plugins / 'protoc-gen-mypy_grpc'}",
                f"--python_out={output}",
                f"--grpc_python_out={output}",
                f"--mypy_out=quiet:{output}",
                f"--mypy_grpc_out=quiet:{output}",
                *map(str, sorted((ROOT / "protos").rglob("*.proto"))),
            ]
        )
    )


if __name__ == "__main__":
    sys.exit(generate(Path(sys.argv[1]) if sys.argv[1:] else ROOT))
