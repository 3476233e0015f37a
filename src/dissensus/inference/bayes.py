"""The default vote model: latent factors with a probit link."""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from dissensus import progress
from dissensus.data.consultation import Consultation
from dissensus.data.votes import Grouping
from dissensus.inference.encoders import Encoder, embed
from dissensus.inference.posterior import Posterior
from dissensus.inference.propagation.effects import indicators, main_groups, with_effects
from dissensus.inference.propagation.fit import Fit

_FEWEST_FACTORS, _MOST_FACTORS, _VOTES_PER_COEFFICIENT = 6, 10, 4
_ROWS_PER_FACTOR = 3
_SWEEPS_BEFORE_EFFECTS = 8  # or they would take what the factors explain better
_USUAL_SWEEPS, _MOST_SWEEPS = 16, 80
_TOLERANCE = 0.002  # the root mean square change in the probabilities of the votes that were cast


def bayes(
    seen: Consultation,
    /,
    *,
    rng: np.random.Generator,
    encoder: str | Encoder | None = None,
    device: str | None = None,
) -> Posterior:
    """Fit a probit latent-factor model of agreeing, disagreeing and passing.

    Participant i's answer to statement j has two stages, which share the participant's factors u:

        P(i takes a side)    = Φ(u_i·v'_j + b'_j + Σ_g m_ig e'_jg)
        P(i agrees | a side) = Φ(u_i·v_j + b_j + Σ_g m_ig e_jg)

    where m_ig is 1 if i is in group g of an attribute. Without any pass the first stage is left
    out. A pairwise vote for j over k has probability Φ((η_ij - η_ik) / √2), η being the argument
    of the second line. The priors, each stage having its own, are

        u_i        ~ N(A m_i, Σ / exp(t·m_i))
        (v_j, b_j) ~ N(μ + B x_j, Ψ)
        e_jg       ~ 0.995 N(0, s_g²) + 0.005 N(0, 1)

    x_j holds the statement's question, its author's factors and, with an `encoder`, its text. μ is
    1 on one factor, which is thus a participant's readiness to agree or to take a side, and 0 on
    the others. A, B and t have normal priors. Their variances and each s_g² are integrated out on a
    grid, and Σ, Ψ and the mean of b maximise the marginal likelihood under weak conjugate priors.

    The posterior is approximated by expectation propagation (Minka, 2001; for such models, Stern,
    Herbrich and Graepel, 2009). That is deterministic, so `rng` is not used. `device` is the
    encoder's.
    """
    features = _statement_features(seen, encoder, device)
    groupings = [main_groups(grouping) for grouping in seen.attributes.values()]
    groupings = [grouping for grouping in groupings if np.ptp(grouping.group)]
    # Once it has freed a block this large, glibc keeps NumPy's temporaries instead of handing
    # them back to the system after every step, which would cost a quarter of the time.
    np.empty(30 << 20, np.uint8)
    # Several threads inside BLAS would change the order of sums, and so the last digits.
    with (
        threadpool_limits(1, "blas"),
        progress.task("Inferring the missing votes", _USUAL_SWEEPS) as task,
    ):
        fit = Fit(seen, _factor_count(seen), groupings, features)
        for sweep in range(1, _MOST_SWEEPS + 1):
            converged = fit.sweep() < _TOLERANCE
            task.done, task.total = sweep, max(_USUAL_SWEEPS, sweep + 2)
            if sweep == _SWEEPS_BEFORE_EFFECTS and groupings:
                fit.add_effects(with_effects(groupings, fit.residuals()))
            elif converged and sweep >= _SWEEPS_BEFORE_EFFECTS:
                break
    if not converged and len(seen.votes) < prod(seen.shape):  # or else nothing rests on it
        progress.notice("The model has not converged; treat it with care.")
    return Posterior(
        fit.people,
        fit.membership,
        fit.columns,
        len(seen.statements),
        tuple(fit.groupings),
        fit.residuals(),
        sweep,
        converged,
    )


def _factor_count(seen: Consultation) -> int:
    """As many as the votes could pin down. Spare factors cost time, not accuracy."""
    affordable = len(seen.votes) // (_VOTES_PER_COEFFICIENT * sum(seen.shape))
    distinct = max(min(seen.shape) // _ROWS_PER_FACTOR, 1)
    return min(max(affordable, _FEWEST_FACTORS), _MOST_FACTORS, distinct)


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
