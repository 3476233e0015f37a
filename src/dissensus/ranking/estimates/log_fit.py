"""The whole model of a log: people's votes, any controls, and any machine judges."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dissensus.data.answers import Comparisons
from dissensus.ranking.estimates.comparisons import Regression
from dissensus.ranking.estimates.covariates import Covariates
from dissensus.ranking.estimates.judges import Judged, Opinion
from dissensus.ranking.estimates.likelihood import Reals
from dissensus.ranking.estimates.pooling import check_size
from dissensus.ranking.estimates.sample import Sample
from dissensus.ranking.estimates.strengths import Posterior

_OWN_TEST = 0.8  # of the allowed error; the rest tests whether the votes follow a judge


@dataclass(frozen=True, eq=False)
class LogFit:
    people: Regression
    opinions: tuple[Opinion, ...]

    @classmethod
    def of(cls, sample: Sample[Comparisons], controls: Sequence[str] | None = None) -> "LogFit":
        """Without `controls`, those that the log was read with."""
        battles, covariates = sample.preferences.battles, Covariates.of(sample, controls)
        if judges := battles.judges if battles else ():
            check_size(sample.size, "judge")
        opinions = tuple(Opinion.of(judge, covariates.controls) for judge in judges)
        return cls(Regression.of(sample, covariates), opinions)

    @cached_property
    def judged(self) -> Judged | None:
        return Judged(self.people, self.opinions) if self.opinions else None

    @property
    def mean(self) -> tuple[Reals, Reals]:
        """The strengths and the effects."""
        return (self.judged or self.people).mean

    @property
    def seen(self) -> Reals:
        """Per item, the most comparisons that people or any one judge made."""
        votes = [self.people.votes, *(one.regression.votes for one in self.opinions)]
        return np.asarray(np.max(votes, axis=0))

    def prior(self) -> tuple[Reals, Reals]:
        """The strengths' mean and covariance before the votes, as far as those were learnt."""
        people = self.people
        return (
            self.judged.prior() if self.judged else (np.zeros(people.sample.size), people.prior())
        )

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Posterior, float]:
        """With the p-value of equal strengths."""
        evidence = self.people.evidence
        if self.judged is None:
            return evidence.draw(self.people.sample.normals(count, rng), rng), evidence.p_value
        found, drawn = self.judged.draw(count, rng)
        return found, min(
            evidence.p_value / _OWN_TEST, self.judged.p_value(drawn) / (1 - _OWN_TEST)
        )

    def scores(self) -> tuple[Sample[Comparisons], Covariates, Reals]:
        """How hard one vote of each row pulls on the first item's lead."""
        people = self.people
        each = people.say / people.noise * people.residuals(*self.mean)[0]
        return people.sample, people.covariates, each

    def refitted(self, sample: Sample[Comparisons]) -> Reals:
        """The strengths that a log of only these votes would give."""
        covariates = Covariates.of(sample, self.people.covariates.controls)
        return LogFit(Regression.of(sample, covariates), self.opinions).mean[0]
