"""How a student is trained. This module needs no torch."""

from dataclasses import dataclass

from judge_service.local_models.manifest import Kind


@dataclass(frozen=True)
class Settings:
    base: str
    """A model's name on the hub, or a folder."""
    epochs: float
    batch_size: int
    learning_rate: float
    max_length: int
    """In tokens."""
    max_steps: int | None = None
    seed: int = 0


DEFAULTS: dict[Kind, Settings] = {
    "encoder": Settings("MoritzLaurer/mDeBERTa-v3-base-mnli-xnli", 2, 16, 5e-5, 256),
    "generative": Settings("Qwen/Qwen3.5-4B", 2, 16, 2e-4, 16_384),
}
