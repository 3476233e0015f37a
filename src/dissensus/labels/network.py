"""A Hugging Face encoder with a head, and its fine-tuning. Importing this loads PyTorch."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
import transformers
from safetensors import SafetensorError

from dissensus import progress
from dissensus.data.annotations import Levels
from dissensus.data.answers import Floats, Positions
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.inference.devices import usable_device
from dissensus.labels.recipe import Recipe
from dissensus.threads import spans

Tokens = Sequence[Sequence[int]]

_TEXTS_AT_ONCE = 32


@dataclass(frozen=True, eq=False)
class Network:
    model: Any
    tokenizer: Any

    @classmethod
    def load(
        cls,
        name: str,
        device: str | None,
        classes: Sequence[str] = (),
        *,
        trained: bool = False,
        **tokenizer_settings: Any,
    ) -> Self:
        """From the Hub or a folder. Weights must be safetensors: other formats are pickles.

        It has an output for each of the `classes`, or without them one, for a scale.
        """
        device = usable_device(device)
        names = {
            "id2label": dict(enumerate(classes)),
            "label2id": {c: n for n, c in enumerate(classes)},
        }
        try:
            with _quietly():
                model = transformers.AutoModelForSequenceClassification.from_pretrained(
                    name,
                    num_labels=len(classes) or 1,
                    ignore_mismatched_sizes=not trained,  # an encoder may have a head of its own
                    use_safetensors=True,
                    trust_remote_code=False,
                    dtype=torch.float32,
                    **(names if classes else {}),
                )
                tokenizer = transformers.AutoTokenizer.from_pretrained(
                    name, trust_remote_code=False, **tokenizer_settings
                )
        except (OSError, ValueError, RuntimeError, SafetensorError) as error:
            cause = f"The model {name!r} cannot be loaded ({str(error).strip().splitlines()[0]})"
            remedy = "Give the name or folder of a Hugging Face encoder with safetensors weights"
            raise InputError(cause, remedy) from error
        if tokenizer.pad_token is None:
            raise InputError(f"The model {name!r} cannot pad a batch", "Give an encoder like BERT")
        return cls(model.to(device).eval(), tokenizer)

    def save(self, folder: Path) -> None:
        with _quietly():
            self.model.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)

    def tokens(self, texts: Sequence[str], max_length: int) -> Tokens:
        # RoBERTa spends two of its positions on padding.
        positions = getattr(self.model.config, "max_position_embeddings", max_length + 2) - 2
        longest = min(max_length, positions, self.tokenizer.model_max_length)
        return list(self.tokenizer(list(texts), truncation=True, max_length=longest)["input_ids"])

    def forward(self, tokens: Tokens, rows: Positions) -> torch.Tensor:
        chosen = {"input_ids": [tokens[int(row)] for row in rows]}
        with _quietly():
            batch = self.tokenizer.pad(chosen, return_tensors="pt")
        logits: torch.Tensor = self.model(**batch.to(self.model.device)).logits.squeeze(1)
        return logits

    def logits(self, tokens: Tokens, rows: Positions | None = None) -> Floats:
        rows = np.arange(len(tokens)) if rows is None else rows
        # Texts of like length share a batch, which saves most of the padding.
        order = np.argsort([len(tokens[int(row)]) for row in rows], kind="stable")
        outputs = self.model.config.num_labels
        logits = np.empty((len(rows), outputs) if outputs > 1 else len(rows))
        with torch.inference_mode():
            for span in progress.track(spans(len(rows), _TEXTS_AT_ONCE), "Scoring the texts"):
                logits[order[span]] = self.forward(tokens, rows[order[span]]).cpu().numpy()
        return logits


@contextmanager
def _quietly() -> Iterator[None]:
    """Transformers would warn that the new head is untrained, and draw bars over our own."""
    logging: Any = transformers.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


@contextmanager
def seeded(rng: np.random.Generator) -> Iterator[None]:
    """Seed PyTorch for a new head and for dropout, and give the caller's state back afterwards."""
    with torch.random.fork_rng():
        torch.manual_seed(int(rng.integers(2**32)))
        yield


@dataclass(frozen=True, eq=False)
class Examples:
    """The rows of some tokenised texts to learn from. `target` and `level` cover all the texts."""

    tokens: Tokens
    target: Floats  # from 0 to 1; for classes, texts × classes
    level: Levels
    rows: Positions

    @property
    def weights(self) -> Floats:
        """Per row, such that every label weighs the same in all, and the total is one."""
        rarity = 1 / np.bincount(self.level[self.rows])[self.level[self.rows]]
        return np.asarray(rarity / rarity.sum())


def fine_tune(
    network: Network,
    training: Examples,
    validation: Examples,
    recipe: Recipe,
    rng: np.random.Generator,
) -> int:
    """Train in place, and keep the epoch with the least validation loss. Gives that epoch."""
    model = network.model
    optimiser = torch.optim.AdamW(model.parameters(), recipe.learning_rate, fused=True)
    least_loss, best_epoch, best_weights = np.inf, 0, {}
    for epoch in range(1, recipe.epochs + 1):
        # Oversampling: each place in a batch is as likely to hold one label as another.
        drawn = rng.choice(training.rows, len(training.rows), p=training.weights)
        model.train()
        for span in progress.track(spans(len(drawn), recipe.batch_size), f"Epoch {epoch}"):
            logits = network.forward(training.tokens, drawn[span])
            optimiser.zero_grad()
            torch.autograd.backward(_cross_entropy(logits, training.target[drawn[span]]).mean())
            optimiser.step()
        model.eval()
        if (loss := _loss(network, validation)) < least_loss:
            least_loss, best_epoch = loss, epoch
            best_weights = {name: value.clone() for name, value in model.state_dict().items()}
        if epoch - best_epoch >= recipe.patience:
            break
    if not best_epoch:
        raise InputError("Training diverged", ("Give a lower ", Option("learning_rate")))
    model.load_state_dict(best_weights)
    return best_epoch


def _loss(network: Network, examples: Examples) -> float:
    logits = torch.from_numpy(network.logits(examples.tokens, examples.rows))
    return float(_cross_entropy(logits, examples.target[examples.rows]).numpy() @ examples.weights)


def _cross_entropy(logits: torch.Tensor, target: Floats) -> torch.Tensor:
    """Of each text."""
    losses = torch.nn.functional
    loss = losses.binary_cross_entropy_with_logits if logits.ndim == 1 else losses.cross_entropy
    return loss(logits, logits.new_tensor(target), reduction="none")
