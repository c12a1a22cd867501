"""The user's prompts and fixed lines."""

from typing import Any

from vitascope._io.prompts import Prompts
from vitascope.v1.trajectory_pb2 import Language

PROMPTS = Prompts("user_sim_service")


def line(name: str, language: Language.ValueType, **values: Any) -> str:
    return PROMPTS.render("lines", language, line=name, **values)
