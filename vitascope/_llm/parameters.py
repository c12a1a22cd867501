"""Which parameters a model's requests carry."""

from typing import Any

from vitascope._errors import InputError
from vitascope._llm.config import ModelEntry
from vitascope.v1.trajectory_pb2 import Sampling


def request_parameters(entry: ModelEntry, sampling: Sampling, think: bool | None) -> dict[str, Any]:
    """The entry's parameters under the caller's. `think` None leaves reasoning as configured.

    A parameter set to None is not sent, which is how an entry turns off one of ours.
    """
    parameters = entry.parameters
    parameters.pop("stream", None)
    through_litellm = entry.base_url is None
    if not through_litellm and isinstance(parameters.get("extra_body"), dict):
        parameters |= parameters.pop("extra_body")  # As OpenAI's own client does.
    if think is False:
        if sampling.reasoning_effort not in ("", "none", "minimal"):
            raise InputError("an agent with a reasoning_effort thinks, so it needs --enable-think")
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
    parameters.update(_without_thinking(parameters))


def _without_thinking(parameters: dict[str, Any]) -> dict[str, Any]:
    """Servers take this switch at the top, or in `chat_template_kwargs` or `extra_body`."""
    return {
        name: _without_thinking(value)
        if isinstance(value, dict)
        else name != "enable_thinking" and value
        for name, value in parameters.items()
    }


def _reasons(parameters: dict[str, Any]) -> bool:
    thinking = parameters.get("thinking")
    thinks = isinstance(thinking, dict) and thinking.get("type") != "disabled"
    return thinks or bool(parameters.get("reasoning_effort"))
