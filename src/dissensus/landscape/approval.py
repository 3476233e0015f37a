"""Approval: the share who would agree, of those who take a side, if everyone were asked.

Votes that were cast stay as they are. For each posterior draw the rest are drawn at random, so an
interval covers both what the model does not know and the chance in the votes that nobody cast.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from dissensus.data.arrays import frozen
from dissensus.data.consultation import Consultation
from dissensus.data.votes import AGREE, DISAGREE, PASS, Grouping
from dissensus.inference.gibbs.probit import normal_cdf
from dissensus.landscape.counts import count_votes, everyone
from dissensus.progress import track
from dissensus.threads import in_threads, spans

Rates = NDArray[np.floating[Any]]

_STATEMENTS_PER_BLOCK = 128
_DRAWS_AT_ONCE = 20
# In a large consultation a fresh sample of participants stands in for the rest in each draw. With
# this many for each vote that a statement has, sampling widens its interval by a few percent.
_SAMPLED_PER_VOTE = 4
_LEAST_SAMPLE = 500
_LEAST_SAMPLE_OF_A_GROUP = 60


class FactorDraws(Protocol):
    """A posterior in which each draw gives the chance of agreeing as Φ(left @ right.T)."""

    @property
    def draws(self) -> int: ...

    def factors(self, draw: int, /) -> tuple[Rates, Rates]: ...


@dataclass(frozen=True, eq=False)
class Approval:
    """One set of participants on every statement: what was counted, and what is estimated."""

    size: int
    agree: NDArray[np.intp]
    disagree: NDArray[np.intp]
    passes: NDArray[np.intp]
    estimate: Rates
    low: Rates  # with `high`, a 95% interval for each statement taken by itself
    high: Rates
    draws: Rates  # draws by statements; row d belongs with row d of every other group

    @property
    def sides(self) -> NDArray[np.intp]:
        """How many agreed or disagreed."""
        return self.agree + self.disagree

    @property
    def possible_sides(self) -> NDArray[np.intp]:
        """How many did not pass. The approval is theirs, whether they voted or not."""
        return self.size - self.passes

    @property
    def is_complete(self) -> bool:
        """Whether no vote is missing, so that nothing is estimated."""
        return bool(np.all(self.sides == self.possible_sides))


def interval(draws: Rates) -> tuple[Rates, Rates]:
    """The central 95% of the draws along the first axis, to four decimals."""
    # The default quantiles lie too far in, and cover only 93% when there are 100 draws.
    low, high = np.quantile(draws, [0.025, 0.975], axis=0, method="weibull").astype(float)
    # Round outwards, so that a bound of 2/3 holds 2/3. The slack is for single precision.
    return np.floor(low * 1e4 + 0.01) / 1e4, np.ceil(high * 1e4 - 0.01) / 1e4 + 0.0  # not -0.0


def estimate_approval(
    consultation: Consultation,
    posterior: FactorDraws,
    groupings: Sequence[Grouping],
    *,
    rng: np.random.Generator,
) -> list[dict[str, Approval]]:
    """For each grouping, the approval within each of its groups."""
    counted = [count_votes(consultation, grouping) for grouping in groupings]
    agree, disagree, passes = (
        np.concatenate([counts[vote] for counts in counted]) for vote in (AGREE, DISAGREE, PASS)
    )
    sizes = np.concatenate([grouping.sizes for grouping in groupings])
    total = count_votes(consultation, everyone(consultation))
    seen = total[AGREE] + total[DISAGREE] + total[PASS]
    tally = _Tally(
        agree,
        sides=agree + disagree,
        unseen=sizes[:, None] - agree - disagree - passes,
        side_rate=(seen - total[PASS] + 1) / (seen + 1),
    )
    estimate, draws = _draw(tally, _Forecaster(consultation, groupings), posterior, rng)

    def approval(row: int) -> Approval:
        low, high = interval(draws[row])
        # An interval of whole votes can stop just short of the mean, as when 99% of draws are 1.
        bounds = np.minimum(low, estimate[row]), np.maximum(high, estimate[row])
        arrays = agree[row], disagree[row], passes[row], estimate[row], *bounds, draws[row]
        return Approval(int(sizes[row]), *map(frozen, arrays))

    approvals = map(approval, range(len(sizes)))
    return [{name: next(approvals) for name in grouping.names} for grouping in groupings]


class _Tally(NamedTuple):
    """Counts by group and statement."""

    agree: NDArray[np.intp]
    sides: NDArray[np.intp]
    unseen: NDArray[np.intp]
    side_rate: Rates  # the share of those who see a statement that do not pass on it


class _Forecaster:
    """Averages a draw's probabilities over the members of each group who did not vote."""

    def __init__(self, consultation: Consultation, groupings: Sequence[Grouping]) -> None:
        votes, (people, statements) = consultation.votes, consultation.shape
        cells = (votes.participant, votes.statement)
        seen = csr_array((np.ones(len(votes), bool), cells), shape=consultation.shape).tocsc()
        popularity = np.diff(seen.indptr)
        order = np.argsort(popularity, kind="stable")
        members = [part.group[:, None] == np.arange(len(part.names)) for part in groupings]
        self.members = np.hstack(members).astype(np.float32)
        needed = _LEAST_SAMPLE_OF_A_GROUP / self.members.sum(axis=0).clip(1)
        self.least_chance = (self.members * needed).max(axis=1)
        self.blocks = []
        for span in spans(statements, _STATEMENTS_PER_BLOCK):
            block = order[span]
            sample = max(_LEAST_SAMPLE, _SAMPLED_PER_VOTE * popularity[block[-1]])
            unseen = np.packbits(~seen[:, block].toarray(), axis=1)
            self.blocks.append((block, unseen, sample / people))

    def forecast(self, left: Rates, right: Rates, rng: np.random.Generator) -> Rates:
        """The mean probability and its mean square, each by group and statement."""
        moments = np.empty((2, self.members.shape[1], len(right)))
        uniform = rng.random(len(left))
        certain = uniform < self.least_chance
        for block, unseen, share in self.blocks:
            rows = np.flatnonzero(certain | (uniform < share))
            chance = np.maximum(self.least_chance[rows], share).clip(max=1).astype(np.float32)
            weights = self.members[rows].T / chance
            probability = normal_cdf(left[rows] @ right[block].T)
            # The trace of weight on voters settles the rare case of a sample with nobody else.
            cells = np.unpackbits(unseen[rows], axis=1, count=len(block)) + np.float32(1e-6)
            total = (weights @ cells).clip(1e-30)
            for moment in moments:
                cells *= probability
                moment[:, block] = weights @ cells / total
        return moments


def _draw(
    tally: _Tally, forecaster: _Forecaster, posterior: FactorDraws, rng: np.random.Generator
) -> tuple[Rates, Rates]:
    """Mean approval by group and statement, and its draws by group, draw and statement."""
    groups, statements = tally.agree.shape
    total = np.zeros((groups, statements))
    draws = np.empty((groups, posterior.draws, statements), np.float32)
    streams = rng.spawn(posterior.draws)

    def complete(draw: int) -> Rates:
        forecast = forecaster.forecast(*posterior.factors(draw), streams[draw])
        expected, draws[:, draw] = _complete(tally, forecast, streams[draw])
        return np.asarray(expected)

    with threadpool_limits(1, "blas"):
        for batch in track(spans(posterior.draws, _DRAWS_AT_ONCE), "Estimating approval"):
            total += sum(in_threads(complete, range(batch.start, batch.stop)))
    return (total / posterior.draws).round(12), draws


def _complete(tally: _Tally, forecast: Rates, rng: np.random.Generator) -> Rates:
    """Approval as expected under one draw, and as one random filling of the missing votes."""
    mean = forecast[0].clip(1e-6, 1 - 1e-6)
    added = rng.binomial(tally.unseen, tally.side_rate)
    # People whose leanings differ vary less in total than as many alike coins would.
    explained = tally.side_rate * (forecast[1] - mean**2) / (mean * (1 - mean))
    noise = (rng.binomial(added, mean) - added * mean) * np.sqrt((1 - explained).clip(0, 1))
    agreeing = tally.agree + np.stack([added * mean, np.rint(added * mean + noise)])
    deciding = tally.sides + added
    return np.asarray(np.where(deciding > 0, agreeing / deciding.clip(1), mean))
