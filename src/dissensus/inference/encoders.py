"""Statements' texts as vectors."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dissensus import progress
from dissensus.data.consultation import Consultation
from dissensus.errors import InputError, needs_extra
from dissensus.storage import atomic, cache_folder
from dissensus.threads import spans

Encoder = Callable[[Sequence[str]], NDArray[Any]]
"""Anything that gives one row of numbers per text."""

_CACHE_VERSION = 1
_TEXTS_AT_ONCE = 128


def embed(
    consultation: Consultation, encoder: str | Encoder, device: str | None = None
) -> NDArray[np.float32]:
    """A row per statement: its text's vector at length 1, or zeros where it has no text."""
    texts = {position: text for position, text in enumerate(consultation.texts) if text}
    if not texts:
        raise InputError(
            "No statement has a text to encode", "Give the texts, or use no text encoder"
        )
    encode = SentenceEncoder(encoder, device) if isinstance(encoder, str) else encoder
    vectors = np.asarray(encode(list(texts.values())), np.float32)
    if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
        raise InputError("The encoder did not give one row of finite numbers for each text")
    rows = np.zeros((len(consultation.statements), vectors.shape[1]), np.float32)
    rows[list(texts)] = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return rows


@dataclass(frozen=True)
class SentenceEncoder:
    """A sentence-transformers model, by name or folder. Texts seen before do not load it."""

    name: str
    device: str | None = None

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        entry = cache_folder() / f"embeddings-v{_CACHE_VERSION}" / f"{self._fingerprint(texts)}.npy"
        try:
            return np.asarray(np.load(entry, allow_pickle=False))
        except (OSError, ValueError, EOFError):  # absent or damaged
            vectors = self._encode(texts)
        try:
            entry.parent.mkdir(parents=True, exist_ok=True)
            with atomic(entry) as scratch:
                np.save(scratch, vectors, allow_pickle=False)
        except (OSError, InputError):
            progress.notice(f"The embeddings were not cached: {entry.parent} cannot be written.")
        return vectors

    def _fingerprint(self, texts: Sequence[str]) -> str:
        """Changes with the texts, and when a model in a folder is trained further."""
        files = sorted(path for path in Path(self.name).rglob("*") if path.is_file())
        stamps = [(str(path.resolve()), path.stat().st_mtime_ns) for path in files]
        return hashlib.sha256(json.dumps([self.name, stamps, list(texts)]).encode()).hexdigest()

    def _encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        with progress.task(f"Loading {self.name}"):
            model = self._load()
        # Texts of like length share a batch, which saves most of the padding.
        order = np.argsort([len(text) for text in texts], kind="stable")
        batches = [
            model.encode([texts[index] for index in order[span]], show_progress_bar=False)
            for span in progress.track(spans(len(texts), _TEXTS_AT_ONCE), "Encoding the texts")
        ]
        return np.vstack(batches, dtype=np.float32)[np.argsort(order)]

    def _load(self) -> Any:
        with needs_extra("neural", "A text encoder"):
            from sentence_transformers import SentenceTransformer

            from dissensus.inference.devices import usable_device
        device = usable_device(self.device)
        try:
            return SentenceTransformer(self.name, device=device)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(
                f"The encoder {self.name!r} cannot be loaded ({str(error).splitlines()[0]})",
                "Give the name of a sentence-transformers model, or its folder",
            ) from error
