"""Dealing items into folds."""

from collections.abc import Sequence

import numpy as np

from dissensus.data.answers import Positions


def text_folds(texts: Sequence[str], count: int, rng: np.random.Generator) -> Positions:
    """A fold for each text. Equal texts share one, so none is predicted from its own copy."""
    distinct = sorted(set(texts))
    fold = dict(zip(distinct, (rng.permutation(len(distinct)) % count).tolist(), strict=True))
    return np.array([fold[text] for text in texts])
