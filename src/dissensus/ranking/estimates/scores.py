"""Ranks, ratings and labels: a linear mixed model of the scores.

Voter v, of community c, gives item i the score

    y = h[c] + a[v] (s[i] + b[v] + ε),    b ~ N(0, noise / pooling),    ε ~ N(0, noise),

where s is the item's strength, b the voter's leniency, a the width of the scale that they use, and
h their community's own level, which is free. b and h are integrated out, and a is estimated first.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logit, ndtri

from dissensus.data.answers import Floats, Positions, SparseScores
from dissensus.ranking.estimates.communities import Communities, communities
from dissensus.ranking.estimates.likelihood import Likelihood, Reals, totals
from dissensus.ranking.estimates.sample import Sample
from dissensus.ranking.estimates.strengths import Dispersion, Evidence, Model, Terms

LEAST_SCORES = 2  # an item with fewer would be placed by the prior alone

_ENOUGH_FOR_OWN_ORDER = 20  # items per voter, from which the order says as much as the scores
_ENOUGH_FOR_PERCENTILES = 20  # scores per item, from which bias matters more than noise
_OWN_SCALES = 0.7  # voters who account for more of the variance are not using one scale
_CROWD = 0.25  # if this share of scores comes from voters who gave one, they are one crowd
_LINKS = 1.4  # times the usual variance: a link also rests on its voter's width, which is a guess
_LEVELS = 4  # the prior variance of a pile's quality, as a multiple of that of all scores


@dataclass(frozen=True, eq=False)
class Panel:
    """Who scored what, whatever the scores were. Arrays have an entry per score."""

    sample: Sample[SparseScores]

    @cached_property
    def count(self) -> Reals:
        return self.sample.count[self.sample.rows.voter]

    @cached_property
    def say(self) -> Reals:
        rows = self.sample.rows
        return self.sample.say[rows.voter] * self.sample.kish(rows.item, rows.voter)[rows.item]

    @cached_property
    def weight(self) -> Reals:
        return self.count * self.say

    @cached_property
    def load(self) -> Positions:
        """How many scores its voter gave."""
        voter = self.sample.rows.voter
        return np.bincount(voter)[voter]

    @cached_property
    def is_crowd(self) -> bool:
        """Whether many voters gave one score each, so that their leniency is only more noise."""
        ranks = self.sample.preferences.kind == "ranks"
        return not ranks and self.count @ (self.load == 1) > _CROWD * self.count.sum()

    @cached_property
    def _linked(self) -> tuple[Communities, Positions]:
        rows, size, alone = self.sample.rows, self.sample.size, self.load == 1
        node = np.where(alone, 0, rows.voter + 1)
        links = ~alone | self.is_crowd
        found = communities(
            rows.item[links], size + node[links], self.count[links], self.sample.place
        )
        community = found.of_item[rows.item]
        community[links] = found.of_voter[node[links]]
        return found, community

    @property
    def communities(self) -> Communities:
        return self._linked[0]

    @property
    def community(self) -> Positions:
        """That of its voter."""
        return self._linked[1]

    def mean_by(self, group: Positions, column: Reals) -> Reals:
        """The mean of each score's group."""
        return totals(group, self.weight * column)[group] / totals(group, self.weight)[group]

    def on_one_scale(self, value: Reals) -> Reals:
        """Divide by each voter's width, around the level of their community."""
        level = self.mean_by(self.community, value)
        return level + (value - level) / self._widths(value)

    def _widths(self, value: Reals) -> Reals:
        """The root of a voter's variance over the common one, shrunk to 1 by empirical Bayes."""
        voter, others = self.sample.rows.voter, self.load - 1
        squares = (value - self.mean_by(voter, value)) ** 2 * self.load / others.clip(min=1)
        several = self.count * (others > 1)
        if not several @ squares > 1e-12:
            return np.ones(len(value))
        squares /= np.average(squares, weights=several)
        ratio, voters = self.mean_by(voter, squares), several / self.load
        # The variance of one square: 2 for normal scores, more where a few items stand far out.
        chance = max(float(several @ (squares - ratio) ** 2 / (voters @ others)), 1)
        real = max(float(voters @ (others * (ratio - 1) ** 2 - chance) / (voters @ others)), 0)
        return np.sqrt(1 + (ratio - 1) * real * others / (real * others + chance))

    def variances(self, value: Reals) -> tuple[float, float]:
        """Those of leniency and of noise, by moments, as shares of that within communities."""
        value = value - self.mean_by(self.community, value)
        weight, rows = self.weight, self.sample.rows
        total = max(float(np.average(value**2, weights=weight)), 1e-12)

        def within(group: Positions, freedom: float) -> float:
            squares = weight @ (value - self.mean_by(group, value)) ** 2
            return float(squares / freedom / total) if freedom >= 1 else 1

        between_voters = max(1 - within(rows.voter, float(weight @ (1 - 1 / self.load))), 0.05)
        scored = np.count_nonzero(np.bincount(rows.item))
        return between_voters, max(within(rows.item, weight.sum() - scored) - between_voters, 0.05)

    def evidence(self, value: Reals, pooling: float, *, face_value: bool = False) -> Evidence:
        """Fit the model. With no `pooling`, each voter's leniency is free.

        Where no link decides between a poor pile and a harsh committee, piles are expected to be
        equal, or with `face_value` to be as their scores say.
        """
        rows, size, weight, found = (
            self.sample.rows,
            self.sample.size,
            self.weight,
            self.communities,
        )
        voter, item, community = rows.voter, rows.item, self.community
        absorbed = self.load / (self.load + pooling)  # the share of a voter's mean that is leniency

        def apart_from_voter(column: Reals) -> Reals:
            column = column - self.mean_by(community, column)
            return np.asarray(column - absorbed * self.mean_by(voter, column))

        likelihood = Likelihood.of(totals(item, weight, size), totals(item, weight * value, size))
        unexplained, answers = float(weight @ value**2), float(weight.sum())
        nested = [(voter, weight, absorbed)]
        if pooling:
            nested.append((community, weight * (1 - absorbed), np.ones(len(value))))
        for group, share, kept in nested:
            scaled = share * np.sqrt(kept / totals(group, share)[group])
            own_score = totals(group, scaled * value)
            cross = csr_array((scaled, (group, item)), shape=(len(own_score), size))
            likelihood = likelihood.integrating(cross, own_score)
            unexplained -= float(own_score @ own_score)
        answers -= len(np.unique(community)) if pooling else float(weight @ (1 / self.load))
        fitted, freedom = likelihood.mode(), answers - found.contrasts
        variance = float(np.average(value**2, weights=weight)) or 1
        # One imagined score of pure noise keeps a few voters who agree from seeming infallible.
        noise = (max(unexplained - float(likelihood.score @ fitted), 0) + variance) / (
            max(freedom, 0) + 1
        )

        own = 1 - absorbed / self.load
        free = own * (1 - self.say * own / likelihood.diagonal[item].clip(min=1e-9)).clip(min=0)
        # The sandwich estimate weighs by squared says, which leaves fewer degrees of freedom.
        squared = self.count * self.say**2
        squared *= totals(item, squared)[item] / totals(item, squared * self.say**2)[item]
        residual = apart_from_voter(value - fitted[item])
        dispersion = Dispersion.of(item, squared * residual**2, squared * free, size)

        piles = found.indicators()
        level = totals(item, weight * value, size) @ piles / (totals(item, weight, size) @ piles)
        model = Model(
            likelihood, Terms.none(size), piles, _LEVELS * variance / noise, level * face_value
        )
        # Scores say nothing of an item whose voters scored no other.
        votes = totals(item, self.count * (own > 0), size) * (
            np.bincount(found.part)[found.part] > 1
        )
        return Evidence(model, likelihood, noise, freedom, dispersion, votes, found, _LINKS)


@dataclass(frozen=True, eq=False)
class OrdinalFit:
    """The model on the scores' order alone, so that no one wild score decides a rank."""

    evidence: Evidence
    in_percentiles: bool
    value: Reals  # per score, on that scale
    pooling: float

    @classmethod
    def of(cls, panel: Panel) -> "OrdinalFit":
        """Few scores per item become normal scores, and many percentiles, whose mean is the wins.

        Either are taken over all the scores if voters share a scale and it is needed: each scored
        only a few items, or piles are weakly linked. Otherwise they are taken within each voter.
        """
        sample, rows, found = panel.sample, panel.sample.rows, panel.communities
        many = panel.count.sum() >= _ENOUGH_FOR_PERCENTILES * sample.size
        short = np.average(panel.load, weights=panel.count) < _ENOUGH_FOR_OWN_ORDER
        needed = short or panel.is_crowd or found.count > found.parts
        if sample.preferences.kind != "ranks" and needed and not sample.preferences.examples:
            value = _ordinal(np.zeros_like(rows.voter), rows.score, panel.weight, many)
            if panel.is_crowd or panel.variances(value)[0] < _OWN_SCALES:
                value = panel.on_one_scale(value)
                leniency, noise = panel.variances(value)
                return cls(panel.evidence(value, noise / leniency), many, value, noise / leniency)
        value = _ordinal(rows.voter, rows.score, np.ones(len(rows.voter)), many)
        return cls(panel.evidence(value, 0), many, value, 0)

    def of_some(self, panel: Panel, answers: Positions) -> Evidence:
        """That of some of the scores, on the same scale."""
        return panel.evidence(self.value[answers], self.pooling)

    def log_odds(self, strengths: Reals) -> Reals:
        """Strengths on a scale whose differences are about the log-odds of being preferred."""
        if not self.in_percentiles:
            return strengths * np.float32(1.7 / np.sqrt(2 * self.evidence.noise))
        # Percentiles crowd together at the ends; this undoes that, and goes on in a straight line.
        inside = strengths.clip(-0.47, 0.47)
        return np.asarray(logit(0.5 + inside) + (strengths - inside) / (0.25 - inside**2))


def _ordinal(group: Positions, score: Floats, weight: Reals, percentiles: bool) -> Reals:
    """Each score's centred percentile in its group, or the normal score that is expected there."""
    levels, level = np.unique(score, return_inverse=True)
    cells, cell = np.unique(group.astype(np.int64) * len(levels) + level, return_inverse=True)
    mass, owner = totals(cell, weight), cells // len(levels)
    sizes = totals(owner, mass)
    through = (np.cumsum(mass) - (np.cumsum(sizes) - sizes)[owner]) / sizes[owner]
    share = mass / sizes[owner]
    if percentiles:
        return np.asarray(through - share / 2 - 0.5)[cell]
    below, above = (np.exp(-(ndtri(end.clip(0, 1)) ** 2) / 2) for end in (through - share, through))
    return np.asarray((below - above) / share / np.sqrt(2 * np.pi)).clip(-5, 5)[cell]
