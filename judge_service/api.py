"""The judge service's public functions.

`export_labels`, `import_labels`, `plant_labels`, `teach_labels`, `calibrate` and `distill` do what
their commands do. They take the flags as keyword arguments, block until they are done, and return
what `--json` prints. A refusal raises `VitascopeError`. Warnings go to `warn`, which logs them.

    with vitascope.open("s.db") as client:
        api.plant_labels(client, "nightly", signals=["typos"], output="gold.jsonl")
    print(api.calibrate(["gold.jsonl"], evaluator_llm="openai/gpt-4.1")["decision"])
"""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from judge_service.calibration.calibrating import calibrate as calibrate
    from judge_service.distillation.distilling import distill as distill
    from judge_service.labels.agreement import QUORUM as QUORUM
    from judge_service.labels.exporting import export_labels as export_labels
    from judge_service.labels.importing import import_labels as import_labels
    from judge_service.labels.injection import plant_labels as plant_labels
    from judge_service.labels.teaching import teach_labels as teach_labels
    from judge_service.signals.catalogue import chosen_signals as chosen_signals
    from judge_service.signals.custom_rules import load_rules as load_rules
    from judge_service.signals.llm.definition import built_in_files as built_in_files
    from judge_service.signals.llm.definition import signal_choice as signal_choice
    from vitascope._grpc.serving import Service
    from vitascope._llm import ModelPool

# Imported on first use, since every command that hosts a judge imports this module.
_MODULES = {
    "calibrate": "calibration.calibrating",
    "distill": "distillation.distilling",
    "export_labels": "labels.exporting",
    "import_labels": "labels.importing",
    "plant_labels": "labels.injection",
    "teach_labels": "labels.teaching",
    "QUORUM": "labels.agreement",
    "built_in_files": "signals.llm.definition",
    "chosen_signals": "signals.catalogue",
    "load_rules": "signals.custom_rules",
    "signal_choice": "signals.llm.definition",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"judge_service.{_MODULES[name]}"), name)


def service(models: "ModelPool", rule_files: Sequence[Path] = ()) -> "Service":
    """Build the judge's gRPC service, with the user's own rules from `rule_files`."""
    from judge_service.service import JudgeService

    return JudgeService(models, rule_files)
