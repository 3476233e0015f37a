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
    """The settings of the fine-tuning.

    Appendix D.6 of *Selective Preference Aggregation* gives the folds, rate, batch size and epochs.

    Attributes:
        encoder: A Hugging Face name or folder with safetensors weights. The paper's BERT-Mini is
            `google/bert_uncased_L-4_H-256_A-4`.
        target: What to learn, with a cross-entropy loss: the "labels", evenly spaced if they are
            ordered, or the "grades". For classes, those are their probabilities or shares.
        folds: Of the cross-validation. Copies of a text share a fold.
        learning_rate: That of AdamW.
        batch_size: Batches are drawn so that every label is equally likely.
        epochs: The most that are run. The best is kept.
        patience: Training stops after this many epochs without gain on a seventh of its texts.
        max_length: In tokens. One column of text keeps its start. Several are joined and keep
            their end, where a response stands.
    """

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    target: Target = "labels"
    folds: int = 5
    learning_rate: float = 2e-5
    batch_size: int = 16
    epochs: int = 25
    patience: int = 3
    max_length: int = 256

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
