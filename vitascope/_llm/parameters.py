"""Which parameters a model's requests carry."""

from typing import Any

from vitascope._llm.config import ModelEntry
from vitascope.v1.trajectory_pb2 import Sampling


def request_parameters(entry: ModelEntry, sampling: Sampling, think: bool | None) -> dict[str, Any]:
    """The entry's parameters under the caller's. `think` None leaves reasoning as configured.

    A parameter set to None is not sent, which is how an entry turns off one of ours.
    """
    parameters = entry.parameters
    parameters.pop("stream", None)
    through_litellm = entry.base_url is None
    if think is False:
        _turn_off_reasoning(entry.provider_model.lower(), parameters)
    elif think and through_litellm and "thinking" not in parameters:
        parameters.setdefault("reasoning_effort", "medium")
    parameters |= {field.name: value for field, value in sampling.ListFields()}
    # Providers that reason on request refuse any temperature but their own while they do.
    if not (through_litellm and _reasons(parameters)):
        parameters.setdefault("temperature", 0)
    return parameters


def _turn_off_reasoning(model: str, parameters: dict[str, Any]) -> None:
    """VitaBench's rules by model name, and the switches that an entry itself turns on."""
    if "deepseek" not in model:
        parameters.pop("reasoning_effort", None)
    if model.rpartition("/")[2] == "gpt-5":
        parameters["reasoning_effort"] = "minimal"
    if parameters.get("thinking", "claude" in model):
        parameters["thinking"] = {"type": "disabled"}
    if parameters.get("enable_thinking"):
        parameters["enable_thinking"] = False


def _reasons(parameters: dict[str, Any]) -> bool:
    thinking = parameters.get("thinking")
    thinks = isinstance(thinking, dict) and thinking.get("type") != "disabled"
    return thinks or bool(parameters.get("reasoning_effort"))
