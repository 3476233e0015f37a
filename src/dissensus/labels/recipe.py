"""The settings for fine-tuning. The command reads this at start-up, so it imports little."""

from dataclasses import dataclass, fields
from typing import Literal

from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.public import check

Target = Literal["labels", "grades"]
Point = Literal["balanced", "sensitive"]


@dataclass(frozen=True, slots=True)
class Recipe:
    """Appendix D.6 of the paper gives the folds, rate, batch size and epochs; the rest is ours."""

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    target: Target = "labels"
    folds: int = 5
    learning_rate: float = 2e-5
    batch_size: int = 16
    epochs: int = 25
    patience: int = 3  # epochs without a better validation loss before training stops
    max_length: int = 256  # tokens

    def __post_init__(self) -> None:
        for setting in fields(self):
            check(setting.name, getattr(self, setting.name), setting.type)
        least = {"folds": 2, "batch_size": 1, "epochs": 1, "patience": 1, "max_length": 8}
        for name, lowest in least.items():
            if getattr(self, name) < lowest:
                cause = Option(name), f" is {getattr(self, name)}"
                raise InputError(cause, f"Give {lowest} or more")
        if not 0 < self.learning_rate < 1:
            cause = (Option("learning_rate"), f" is {self.learning_rate:g}")
            raise InputError(cause, "Give a number between 0 and 1, such as 2e-5")
