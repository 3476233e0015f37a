"""Asking a causal language model about one participant's votes. Importing this loads PyTorch."""

import copy
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, Cache

from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.inference.protocol import Probabilities
from dissensus.progress import task
from dissensus.threads import spans

_BATCH = 8
_MARK = "<<statement>>"
_TRIAL_OPENING, _TRIAL_ENDING = (
    "Red, green and blue are colours. Again: red, green",
    " and blue are",
)


class Reader:
    """Reads a prompt's opening once, if the model allows, and many statements as its endings."""

    def __init__(self, name: str, device: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        # Half precision is slow on most processors, and coarse for a choice between two tokens.
        dtype = torch.float32 if device == "cpu" else "auto"
        self.network = AutoModelForCausalLM.from_pretrained(name, dtype=dtype).to(device)
        self.network.requires_grad_(False)
        self.answers = [self.tokens(digit)[-1] for digit in "01"]
        if self.answers[0] == self.answers[1]:
            raise ValueError("it has no separate tokens for 0 and 1")
        self.context = getattr(self.network.config, "max_position_embeddings", None) or 2048
        self.before, self.after = self._frame()
        self.resumes = self._can_resume()

    def tokens(self, text: str) -> list[int]:
        """Users' text as plain tokens, even where it spells one of the model's control tokens."""
        ids = self.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)
        return list(ids)

    def _frame(self) -> tuple[list[int], list[int]]:
        """The tokens that go before and after a request, in the model's own chat format."""
        if self.tokenizer.chat_template:
            text = self.tokenizer.apply_chat_template(
                [{"role": "user", "content": _MARK}],
                tokenize=False,
                add_generation_prompt=True,
                enable_thinking=False,
            )
        else:
            text = f"{self.tokenizer.bos_token or ''}{_MARK}\nAnswer:\n"
        before, after = (
            self.tokenizer.encode(part, add_special_tokens=False) for part in text.split(_MARK)
        )
        return before, after

    def _can_resume(self) -> bool:
        """Whether the model's cache of an opening can stand in for reading it again.

        Some recurrent layers, such as Mamba's, silently forget their state when given several
        tokens at once. So a model that has any is tried on a few tokens, both ways.
        """
        opening, ending = self.tokens(_TRIAL_OPENING), self.tokens(_TRIAL_ENDING)
        cache = self._cache_of(opening)
        if not isinstance(cache, Cache):
            return False
        if not any(cache.is_linear):
            return True
        endings = [ending[:length] for length in range(2, len(ending) + 1)]
        whole = torch.stack([self._after_whole(opening + each) for each in endings]).float()
        error = (self._after_cache(cache, endings) - whole).square().mean().sqrt() / whole.std()
        return bool(error < max(1e-3, 4 * torch.finfo(self.network.dtype).eps))

    def chances_of_one(self, opening: list[int], endings: Sequence[list[int]]) -> Probabilities:
        """For each ending after the opening: the chance that 1 comes next, given 1 or 0."""
        cache = self._cache_of(opening) if self.resumes else None
        chances = np.empty(len(endings))
        by_length = np.argsort([len(ending) for ending in endings], kind="stable")
        for span in spans(len(endings), _BATCH):
            batch = [endings[place] for place in by_length[span]]
            if cache is None:
                logits = torch.stack([self._after_whole(opening + ending) for ending in batch])
            else:
                logits = self._after_cache(cache, batch)
            own = logits[:, self.answers].float()
            chances[by_length[span]] = own.softmax(dim=1)[:, 1].cpu().numpy()
        return chances

    def _tensor(self, numbers: Sequence[object]) -> torch.Tensor:
        return torch.tensor(numbers, device=self.network.device)

    def _cache_of(self, opening: list[int]) -> object:
        return self.network(self._tensor([opening]), use_cache=True, logits_to_keep=1).get("cache")

    def _after_whole(self, prompt: list[int]) -> torch.Tensor:
        """The logits of the next token."""
        return self.network(self._tensor([prompt]), use_cache=False, logits_to_keep=1).logits[0, -1]

    def _after_cache(self, cache: Cache, endings: Sequence[list[int]]) -> torch.Tensor:
        """The same, in a row for each ending."""
        copies = copy.deepcopy(cache)
        # Unlike `batch_repeat_interleave`, every kind of layer has this.
        copies.reorder_cache(self._tensor([0] * len(endings)))
        # Padding follows the last real token, which a causal model never looks past.
        padded = torch.nn.utils.rnn.pad_sequence([*map(self._tensor, endings)], batch_first=True)
        last = self._tensor([len(ending) - 1 for ending in endings])
        read = self.network(padded, cache=copies, use_cache=True, logits_to_keep=last)
        return read.logits.diagonal().T


@lru_cache(maxsize=1)
def load_reader(name: str, device: str) -> Reader:
    try:
        with task(f"Loading {name}"):
            return Reader(name, device)
    except (OSError, ValueError) as error:
        raise InputError(
            f"The language model {name!r} cannot be loaded ({str(error).splitlines()[0]})",
            ("Give ", Option("llm"), " the name or folder of a causal Hugging Face model"),
        ) from error
