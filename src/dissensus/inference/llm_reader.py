"""Asking a causal language model about one participant's votes. Importing this loads PyTorch."""

import copy
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.inference.protocol import Probabilities
from dissensus.progress import task
from dissensus.threads import spans

_BATCH = 8
_MARK = "<<statement>>"


class Reader:
    """Reads a prompt's opening once, and then many statements as its continuations."""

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

    def chances_of_one(self, opening: list[int], endings: Sequence[list[int]]) -> Probabilities:
        """For each ending after the opening: the chance that 1 comes next, given 1 or 0."""
        device = self.network.device
        read = self.network(
            torch.tensor([opening], device=device), use_cache=True, logits_to_keep=1
        )
        chances = np.empty(len(endings))
        by_length = np.argsort([len(ending) for ending in endings], kind="stable")
        for span in spans(len(endings), _BATCH):
            batch = [torch.tensor(endings[place], device=device) for place in by_length[span]]
            cache = copy.deepcopy(read.cache)
            cache.batch_repeat_interleave(len(batch))
            # Padding follows the last real token, which a causal model never looks past.
            padded = torch.nn.utils.rnn.pad_sequence(batch, batch_first=True)
            last = torch.tensor([len(ending) - 1 for ending in batch], device=device)
            logits = self.network(padded, cache=cache, logits_to_keep=last).logits
            own = logits[:, :, self.answers].diagonal().float()
            chances[by_length[span]] = own.softmax(dim=0)[1].cpu().numpy()
        return chances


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
