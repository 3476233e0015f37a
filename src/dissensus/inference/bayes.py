"""The default vote model: latent factors with a probit link, sampled by Gibbs.

A participant leans towards a statement by the product of their factors, plus a bias of each, plus
the effects of the participant's groups. `docs/inference.md` gives the priors.
"""

from math import ceil, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from dissensus.data.consultation import Consultation
from dissensus.data.votes import Grouping
from dissensus.errors import InputError
from dissensus.inference.encoders import Encoder, embed
from dissensus.inference.gibbs.chain import Chain
from dissensus.inference.gibbs.effects import indicators, main_groups
from dissensus.inference.gibbs.run import run_until_converged
from dissensus.inference.posterior import Posterior
from dissensus.progress import notice

_FEWEST_FACTORS, _MOST_FACTORS, _VOTES_PER_COEFFICIENT = 6, 12, 4
_FEWEST_DRAWS = 10
_SWEEPS_WITH_TEXTS = 400  # hundreds of slopes take longer to settle


def bayes(
    seen: Consultation,
    /,
    *,
    rng: np.random.Generator,
    encoder: str | Encoder | None = None,
    device: str | None = None,
    draws: int = 100,
) -> Posterior:
    """Fit the model. `device` is the encoder's. More `draws` steady the ends of intervals."""
    if draws < _FEWEST_DRAWS:
        raise InputError(f"{draws} draws are too few", f"Ask for {_FEWEST_DRAWS} or more")
    features = _statement_features(seen, encoder, device)
    stride = 1 if encoder is None else ceil(_SWEEPS_WITH_TEXTS / draws)
    # Once it has freed a block this large, glibc keeps NumPy's temporaries instead of handing
    # them back to the system after every step, which would cost a quarter of the time.
    np.empty(30 << 20, np.uint8)
    # Several threads inside BLAS would change the order of sums, and so the last digits.
    with threadpool_limits(1, "blas"):
        chain = Chain(seen, _factor_count(seen), features, rng)
        run = run_until_converged(chain, draws, stride, rng)
    if not run.converged and len(seen.votes) < prod(seen.shape):  # or else nothing rests on it
        notice(f"The model has not converged (R-hat {run.r_hat:.2f}); treat it with care.")
    return Posterior(run, chain.evidence)


def _factor_count(seen: Consultation) -> int:
    """As many as the votes could pin down. Spare factors cost time, not accuracy."""
    affordable = len(seen.votes) // (_VOTES_PER_COEFFICIENT * sum(seen.shape))
    return min(max(affordable, _FEWEST_FACTORS), _MOST_FACTORS)


def _statement_features(
    seen: Consultation, encoder: str | Encoder | None, device: str | None
) -> list[NDArray[Any]]:
    """Sets of columns, each of which earns its own weight."""
    questions = Grouping.from_labels([statement.question for statement in seen.details])
    features = [indicators(main_groups(questions))]
    if encoder is not None:
        vectors = embed(seen, encoder, device)
        length = np.log1p([[len(text or "")] for text in seen.texts])
        # A statement without a text counts as an average one.
        blank = length[:, 0] == 0
        for columns in (vectors, length):
            columns[blank] = columns[~blank].mean(axis=0)
            features.append(columns)
    return features
