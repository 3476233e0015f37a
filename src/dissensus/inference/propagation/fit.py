"""Passing messages between participants and statements until their beliefs agree."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from dissensus.data.consultation import Consultation
from dissensus.data.votes import NONE, Grouping
from dissensus.inference.canonical import canonical_order
from dissensus.inference.propagation.effects import (
    Residuals,
    indicators,
    shrinkage,
)
from dissensus.inference.propagation.observations import Observations
from dissensus.inference.propagation.priors import Covariates, Population
from dissensus.inference.propagation.probit import Floats, Slope, normal
from dissensus.inference.propagation.regressions import Cavity, Normals, Prior, Regressions
from dissensus.inference.protocol import Indices

_PROBES = 100_000  # at most so many observations show whether the fit has settled
_FIRST_LOADING = 0.4
_PATIENCE = 24  # sweeps, by which most fits have settled
_FIRST_READINESS = 0.1  # the variance of the loadings on it, which start at 1


class Fit:
    """A normal belief about each participant and each column, by expectation propagation.

    A participant's coefficients are their readiness in each stage, then their other factors. A
    column's are its loadings on those, its bias, and the effects of the groups in `membership`.
    Each half of a `sweep` is a regression on the other side's cavity means. What is uncertain
    about those counts as noise, as in relaxed belief propagation (Kabashima and others, 2016).
    """

    people: Normals
    columns: Normals
    _positions: Floats  # the participants' cavity means
    _mean: Floats  # of each observation's leaning, in the latest cavities

    def __init__(
        self,
        seen: Consultation,
        factors: int,
        groupings: Sequence[Grouping],
        statement_features: Sequence[Floats],
    ) -> None:
        self.cells = cells = Observations(seen)
        self.groupings: list[Grouping] = []  # those that have effects
        self._authors = seen.authors
        (participants, columns), size = cells.shape, factors + cells.stages
        self._by_person = Regressions(cells.participant[: cells.count], participants)
        self._by_column = Regressions(cells.column, columns)
        pairs = self._by_column.slots + np.arange(cells.pairs)
        single = self._by_column.slot[: cells.winners.start]
        self._column_slot = self._by_person.by_slot(np.r_[single, pairs])
        self._person_slot = self._by_column.by_slot(cells.spread(self._by_person.slot))
        self._person = self._by_column.by_slot(cells.participant)
        self.membership = np.ones((participants, 1), np.float32)  # then the groups' indicators
        self._effect_precision = np.empty((columns, 0), np.float32)

        attributes = [np.hstack([*map(indicators, groupings)])] if groupings else []
        cast = np.bincount(cells.participant, minlength=participants)
        self._electorate = Population(np.zeros(size), cast, attributes)
        start = _start(cells, size, np.argsort(canonical_order(seen).participants))
        self._agendas = []
        received = np.bincount(cells.column, minlength=columns).reshape(cells.stages, -1)
        for stage, rows in enumerate(np.split(start, cells.stages)):
            centre = np.r_[np.eye(size)[stage], rows[:, -1].mean()]
            agenda = Population(centre, received[stage], statement_features)
            agenda.covariance[range(cells.stages), range(cells.stages)] = _FIRST_READINESS
            self._agendas.append(agenda)
        self._fixed_covariates = len(self._agendas[0].covariates)

        bias = start[:, -1].take(cells.column)
        loadings = start[:, :-1].take(self._by_column.by_slot(cells.column), 0)
        self._of_columns = Cavity(loadings, bias, np.full_like(bias, 0.1), bias)
        length = np.vecdot(start[:, :-1], start[:, :-1]) * float(self._electorate.covariance[0, 0])
        self._person_variance = cells.joined(length.take(cells.column), 1)
        self._noise = cells.joined(np.ones_like(bias), 1)
        self._shared_noise = self._noise
        self._change, self._step, self._sweeps = np.inf, 1.0, 0
        self._probes = slice(None, None, cells.count // _PROBES + 1)
        self._probability = np.zeros(cells.count, np.float32)[self._probes]

    def sweep(self) -> float:
        """Update everything once. Gives the root mean square change in the votes' probabilities."""
        self._update_people()
        self._electorate.learn(self.people, tightness=True)
        self._update_columns()
        self._learn_agendas()
        self._update_noise()
        mean, variance = (part[self._probes] for part in self._leaning())
        before, (self._probability, _) = self._probability, normal(mean / np.sqrt(variance))
        change = float(np.sqrt(np.sum((self._probability - before) ** 2) / max(len(mean), 1)))
        self._sweeps += 1
        if change > self._change:
            # Half steps let the two sides settle. Factors that the votes do not need can still
            # chase their noise in circles, so each late setback halves the step again.
            self._step = self._step / 2 if self._sweeps > _PATIENCE else 0.5
        self._change = change
        return change

    def residuals(self) -> Residuals:
        cells, slope = self.cells, self._slope(*self._leaning())
        slope = Slope(cells.spread(slope.score, -1), cells.spread(slope.information))
        regressors = np.hstack([self.people.mean, self.membership])
        return Residuals(
            cells.participant, cells.column, slope, regressors, self.columns.covariance
        )

    def add_effects(self, groupings: Sequence[Grouping]) -> None:
        """From the next update on, give each column an effect for each of these groups."""
        residuals = self.residuals()
        variances = [shrinkage(residuals.by_group(one)[0]).variance for one in groupings]
        self._effect_precision = np.hstack([self._effect_precision, *(1 / v for v in variances)])
        self.membership = np.hstack([self.membership, *map(indicators, groupings)])
        self.groupings += groupings
        self._change = np.inf

    def _update_columns(self) -> None:
        cells, before = self.cells, self._of_columns
        slope = self._slope(self._mean, self._leaning()[1])
        own = cells.spread(self._mean)
        winners = self._by_person.slot[cells.winners], self._by_column.slot[cells.winners]
        own[cells.winners] = before.offset[cells.winners] + np.vecdot(
            self._positions[winners[0]], before.coefficients[winners[1]]
        )
        own[cells.losers] = own[cells.winners] - self._mean[cells.winners]
        slope = Slope(cells.spread(slope.score, -1), cells.spread(slope.information))
        regressors = (self._positions, self._person_slot), (self.membership, self._person)
        self.columns, self._of_columns = self._by_column.fit(
            regressors, slope.site(own, before.variance), self._column_prior()
        )
        self._mean = cells.joined(self._of_columns.mean, -1)
        self._learn_effects()

    def _update_people(self) -> None:
        cells, loadings = self.cells, self._of_columns.coefficients
        if cells.pairs:
            winner, loser = (self._by_column.slot[part] for part in (cells.winners, cells.losers))
            loadings = np.vstack([loadings, loadings[winner] - loadings[loser]])
        mean, variance = self._leaning()
        offset = cells.joined(self._of_columns.offset, -1)
        site = self._slope(mean, variance).site(mean - offset, self._person_variance)
        self.people, cavity = self._by_person.fit(
            [(loadings, self._column_slot)], site, self._electorate.prior
        )
        positions, fitted = cavity.coefficients, cavity.mean
        if self._step < 1:
            positions = self._step * positions + (1 - self._step) * self._positions
            fitted = np.vecdot(positions, loadings.take(self._column_slot, 0))[self._by_person.slot]
        self._positions, self._person_variance = positions, cavity.variance
        self._mean = fitted + offset

    def _leaning(self) -> tuple[Floats, Floats]:
        """Each observation's cavity mean after the columns' update, and its variance with noise."""
        cells, cavity = self.cells, self._of_columns
        variance = self._shared_noise + self._person_variance + cells.joined(cavity.variance, 1)
        return cells.joined(cavity.mean, -1), variance

    def _slope(self, mean: Floats, variance: Floats) -> Slope:
        return Slope.at(self.cells.sign[: len(mean)], mean, variance)

    def _update_noise(self) -> None:
        """Add the trace of the two covariances' product, as a participant's part by a column's."""
        size, cells = self.people.mean.shape[1], self.cells
        people, columns = self.people.covariance, self.columns.covariance[:, :size, :size]
        of_people = np.einsum("nab,ab->n", people, columns.mean(axis=0))
        of_columns = np.einsum("nab,ab->n", columns, people.mean(axis=0)) / of_people.mean()
        trace = of_people.take(cells.participant) * of_columns.take(cells.column)
        self._shared_noise = self._noise + cells.joined(trace, 1)

    def _column_prior(self) -> Prior:
        priors = [agenda.prior for agenda in self._agendas]
        mean = np.vstack([prior.mean for prior in priors])
        return Prior(
            np.hstack([mean, np.zeros_like(self._effect_precision)]),
            np.dstack([prior.precisions for prior in priors]),
            np.eye(len(priors), dtype="f").repeat(len(self._authors), axis=1),
            self._effect_precision,
        )

    def _learn_agendas(self) -> None:
        """A statement leans the way its author does, so their position is one more covariate."""
        signed = self._authors != NONE
        authors = self.people.mean[self._authors] * signed[:, None]
        stages = (np.split(part, self.cells.stages) for part in self.columns)
        for agenda, *columns in zip(self._agendas, *stages, strict=True):
            if signed.any():
                agenda.covariates[self._fixed_covariates :] = [Covariates(authors, agenda.weight)]
            agenda.learn(Normals(*columns), intercept=True)

    def _learn_effects(self) -> None:
        precision = self._effect_precision
        first = self.columns.mean.shape[1] - precision.shape[1]
        posterior = 1 / np.diagonal(self.columns.covariance, axis1=1, axis2=2)[:, first:]
        score, information = self.columns.mean[:, first:] * posterior, posterior - precision
        edges = np.cumsum([0, *(len(one.names) for one in self.groupings)])
        for span in (slice(*ends) for ends in pairwise(edges)):
            effects = Slope(score[:, span], information[:, span].clip(0))
            precision[:, span] = 1 / shrinkage(effects).variance


def _start(cells: Observations, size: int, rank: Indices) -> Floats:
    """Each column's loadings and bias: an arbitrary projection of its surprising outcomes."""
    participants, columns = cells.shape
    count = np.bincount(cells.column, minlength=columns)
    rate = np.bincount(cells.column, cells.sign, columns) / (count + 2)
    surprise = cells.sign - rate[cells.column]
    start = np.zeros((columns, size + 1), np.float32)
    start[:, : cells.stages] = np.eye(cells.stages).repeat(columns // cells.stages, axis=0)
    start[:, -1] = 1.5 * rate
    directions = np.random.default_rng(0).standard_normal((size - cells.stages, participants))
    for factor, direction in enumerate(directions[:, rank], cells.stages):
        total = np.bincount(cells.column, surprise * direction.take(cells.participant), columns)
        start[:, factor] = _FIRST_LOADING * total / np.sqrt(count + 1)
    return start
