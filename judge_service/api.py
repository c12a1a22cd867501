"""The judge service's public functions. Each imports what it needs, so this module loads fast."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vitascope._grpc.serving import Service
    from vitascope._llm import ModelPool


def service(models: "ModelPool", rule_files: Sequence[Path] = ()) -> "Service":
    """Build the judge's gRPC service, with the user's own rules from `rule_files`."""
    from judge_service.service import JudgeService

    return JudgeService(models, rule_files)


def built_in_signal_ids() -> frozenset[str]:
    """Return the ids of the built-in signals that a model judges."""
    from judge_service.signals.llm.definition import built_in_files

    return frozenset(built_in_files())
