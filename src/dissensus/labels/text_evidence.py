"""What an item's text adds to its ratings: how raters judged other items with similar texts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize_scalar
from scipy.sparse.linalg import lsqr

from dissensus import progress
from dissensus.data.annotations import Texts
from dissensus.data.answers import Floats
from dissensus.inference.encoders import Encoder, SentenceEncoder
from dissensus.labels.folds import text_folds
from dissensus.labels.rater_model import RaterModel

_WORD = r"\p{Han}|[\w--\p{Han}]+"  # Chinese has no spaces, so each character stands for a word
_FOLDS = 10
_RIDGE = 3.0  # for rows of length one
_MOST_WEIGHT = 5.0


def with_texts(
    model: RaterModel,
    texts: Texts,
    rated: NDArray[np.bool_],
    *,
    encoder: str | Encoder | None,
    seed: int,
) -> tuple[Floats, float]:
    """The items' posterior once each text has tilted its prior, and the strength of the tilt.

    Texts predict out of fold, and the strength is the one that makes the ratings likeliest. So
    texts that say nothing about the ratings change next to nothing.
    """
    places = model.points @ model.posterior
    fold = text_folds(texts.joined(), _FOLDS, np.random.default_rng(seed))
    guess = _out_of_fold(_features(texts, encoder), places - places[rated].mean(), rated, fold)
    hint = np.outer(model.points, np.clip((guess - guess.mean()) / (guess.std() or 1), -4, 4))

    def surprise(weight: float) -> float:
        tilt = np.exp(weight * hint[:, rated])
        evidence = (model.posterior[:, rated] * tilt).sum(axis=0) / (model.spread @ tilt)
        return -float(np.log(evidence).sum())

    found = minimize_scalar(surprise, bounds=(0, _MOST_WEIGHT), options={"xatol": 0.005})
    # Akaike's rule: one more parameter has to earn one unit of log-likelihood.
    weight = round(float(found.x), 2) if found.fun < -1 else 0.0
    tilted = model.posterior * np.exp(weight * hint)
    return tilted / tilted.sum(axis=0), weight


def _features(texts: Texts, encoder: str | Encoder | None) -> Any:
    """Each field's words and, with an encoder, its embedding, side by side in rows of length 1."""
    blocks = [_weighted_words(field) for field in texts.fields.values()]
    if encoder:
        encode = SentenceEncoder(encoder) if isinstance(encoder, str) else encoder
        vectors = (np.asarray(encode(field), dtype=float) for field in texts.fields.values())
        blocks += [sparse.csr_array(each - each.mean(axis=0)) for each in vectors]
    return sparse.hstack([_unit_rows(block) for block in blocks], format="csr") / len(blocks) ** 0.5


def _weighted_words(texts: Sequence[str]) -> Any:
    """Texts × words, as tf-idf with logarithmic counts."""
    frame = pl.DataFrame({"text": texts}, schema={"text": pl.String}).with_row_index("row")
    words = frame.select("row", word=pl.col("text").str.to_lowercase().str.extract_all(_WORD))
    cells = words.explode("word").drop_nulls().select("row", pl.col("word").rank("dense"))
    row, word = cells.to_numpy().T
    shape = len(texts), int(word.max(initial=0)) + 1
    counts = sparse.csr_array((np.ones(len(row)), (row, word)), shape=shape)
    rarity = 1 + np.log((1 + len(texts)) / (1 + np.bincount(counts.indices)))
    counts.data = (1 + np.log(counts.data)) * rarity[counts.indices]
    return counts


def _unit_rows(block: Any) -> Any:
    lengths = np.sqrt((block * block).sum(axis=1))
    return sparse.diags_array(1 / np.maximum(lengths, 1e-12)) @ block


def _out_of_fold(features: Any, target: Floats, known: NDArray[np.bool_], fold: Any) -> Floats:
    """Ridge regression, with each fold predicted from the known items of the others."""
    guess = np.zeros(len(target))
    for held in progress.track(range(_FOLDS), "Learning from the texts"):
        if (others := known & (fold != held)).any():
            weights = lsqr(features[others], target[others], _RIDGE**0.5, atol=1e-3, btol=1e-3)[0]
            guess[fold == held] = features[fold == held] @ weights
    return guess
