"""The default vote model: latent factors with a probit link, sampled by Gibbs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from dissensus import progress
from dissensus.data.consultation import Consultation
from dissensus.data.votes import Grouping
from dissensus.inference.encoders import Encoder, embed
from dissensus.inference.gibbs.chain import Chain, Draw
from dissensus.inference.gibbs.effects import indicators, main_groups
from dissensus.inference.gibbs.probit import leanings
from dissensus.inference.posterior import Posterior

_FACTORS = 6
_WARM_UP = 30
_MOST_DOUBLINGS = 3
_PROBES = 1000
_LARGEST_R_HAT = 1.1


def bayes(
    seen: Consultation,
    /,
    *,
    rng: np.random.Generator,
    encoder: str | Encoder | None = None,
    draws: int = 100,
) -> Posterior:
    """Fit the model. More `draws` take longer, and steady the ends of intervals."""
    features = _statement_features(seen, encoder)
    # Several threads inside BLAS would change the order of sums, and so the last digits.
    with threadpool_limits(1, "blas"), progress.task("Inferring the missing votes") as task:
        chain = Chain(seen, _FACTORS, features, rng)
        probes = [rng.integers(size, size=_PROBES) for size in seen.shape]

        def advance(sweeps: int) -> Draw:
            for _ in range(sweeps):
                chain.sweep()
                task.done += 1
            return chain.state

        task.total = _WARM_UP + draws
        advance(_WARM_UP)
        for doubling in range(_MOST_DOUBLINGS + 1):
            task.total = task.done + draws * 2**doubling
            kept = [advance(2**doubling) for _ in range(draws)]
            r_hat = _split_r_hat(np.array([leanings(d.left, d.right, *probes) for d in kept]))
            if r_hat <= _LARGEST_R_HAT:
                break
        else:
            progress.notice(f"The model has not converged (R-hat {r_hat:.2f}); treat it with care.")
    membership = np.hstack([np.empty((seen.shape[0], 0), "f"), *map(indicators, chain.groupings)])
    converged = r_hat <= _LARGEST_R_HAT
    return Posterior(int(task.done), r_hat, converged, tuple(kept), membership, chain.evidence)


def _statement_features(seen: Consultation, encoder: str | Encoder | None) -> list[NDArray[Any]]:
    questions = Grouping.from_labels([statement.question for statement in seen.details])
    features: list[NDArray[Any]] = [indicators(main_groups(questions))]
    if encoder is not None:
        length = np.log1p([len(text or "") for text in seen.texts])
        features += [embed(seen, encoder), length[:, None]]
    return features


def _split_r_hat(trace: NDArray[Any]) -> float:
    halves = trace[: len(trace) // 2 * 2].reshape(2, len(trace) // 2, -1)
    ratio = halves.mean(1).var(0, ddof=1) / halves.var(1, ddof=1).mean(0)
    return float(np.sqrt(1 + ratio.mean()))
