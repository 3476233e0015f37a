"""One Markov chain over every unknown of the model."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus.data.consultation import Consultation
from dissensus.data.votes import NONE, Grouping
from dissensus.inference.gibbs.effects import GroupEffects, indicators, main_groups
from dissensus.inference.gibbs.evidence import Evidence
from dissensus.inference.gibbs.priors import Authorship, Population
from dissensus.inference.gibbs.probit import Floats, leanings
from dissensus.inference.gibbs.regressions import Regressions, draw_coefficients
from dissensus.inference.protocol import Indices

_SETTLING_SWEEPS = 4  # the priors stay wide until the factors have found a direction
_SWEEPS_BEFORE_EFFECTS = 20  # or they would take what the factors explain better
_SWEEPS_PER_ROUND_OF_EFFECTS = 4


class Draw(NamedTuple):
    """A leaning is a row of `left` times a row of `right`, plus its groups' effects."""

    left: Floats  # participants by (factors, bias, 1)
    right: Floats  # statements by (factors, 1, bias)
    effects: tuple[Floats, ...]  # for each grouping, statements by groups
    membership: Floats  # participants by all those groups

    def participants(self, rows: Indices | slice) -> Floats:
        """Rows of `left`, with the groups folded in as further columns."""
        if not self.effects:
            return self.left[rows]
        return np.hstack([self.left[rows], self.membership[rows]])

    def statements(self, rows: Indices | slice) -> Floats:
        """Rows of `right`, with the columns that match those."""
        return np.hstack([table[rows] for table in (self.right, *self.effects)])

    def factors(self, rows: Indices | slice = slice(None)) -> tuple[Floats, Floats]:
        return self.participants(rows), self.statements(slice(None))


class Chain:
    """Each `sweep` redraws every unknown from its distribution given all the others."""

    def __init__(
        self,
        seen: Consultation,
        factors: int,
        statement_features: Sequence[NDArray[Any]],
        rng: np.random.Generator,
    ) -> None:
        participants, statements = seen.shape
        self._rng, self._sweeps = rng, 0
        self.evidence = cells = Evidence(seen)
        self._by_participant = Regressions(cells.participant, cells.statement, participants)
        self._by_statement = Regressions(cells.statement, cells.participant, statements)
        self._utility = np.zeros(len(cells.participant), np.float32)

        groupings = _informative(seen)
        no_columns = np.empty((participants, 0), np.float32)
        self._membership = np.hstack([no_columns, *map(indicators, groupings)])
        self._effects = [
            GroupEffects(grouping, cells.participant, cells.statement, statements)
            for grouping in groupings
        ]
        self._group_leaning = np.zeros_like(self._utility)

        size = factors + 1  # rows hold factors, then a bias
        self._participants = rng.standard_normal((participants, size), np.float32) / 10
        self._statements = rng.standard_normal((statements, size), np.float32) / 10
        self._electorate = Population(self._participants.shape, [self._membership], groupings)
        self._agenda = Population(self._statements.shape, statement_features)
        authors = seen.authors
        signed = np.any(authors != NONE)
        self._authorship = Authorship(authors, participants, size) if signed else None

    @property
    def state(self) -> Draw:
        left = np.ones((len(self._participants), self._participants.shape[1] + 1), np.float32)
        right = np.ones((len(self._statements), left.shape[1]), np.float32)
        left[:, :-1] = self._participants
        right[:, :-2], right[:, -1] = self._statements[:, :-1], self._statements[:, -1]
        tables = tuple(effects.table for effects in self._effects)
        return Draw(left, right, tables, self._membership)

    def sweep(self) -> None:
        settled = self._sweeps >= _SETTLING_SWEEPS
        utility = self._draw_utilities(settled)
        self._draw_participants(utility, settled)
        self._draw_statements(utility, settled)
        if settled:
            self._draw_priors()
        self._sweeps += 1

    def _draw_utilities(self, overshoot: bool) -> Floats:
        """Draw the utilities and then some groupings' effects. Give utilities less effects."""
        left, right = self.state[:2]
        leaning = leanings(left, right, self.evidence.participant, self.evidence.statement)
        self._utility = self.evidence.draw_utilities(
            leaning + self._group_leaning, self._utility if overshoot else None, self._rng
        )
        utility = self._utility - self._group_leaning
        if self._sweeps < _SWEEPS_BEFORE_EFFECTS:
            return utility
        period = min(len(self._effects), _SWEEPS_PER_ROUND_OF_EFFECTS) or 1
        for effects in self._effects[self._sweeps % period :: period]:
            change = effects.draw(utility - leaning, self._rng)
            self._group_leaning += change
            utility -= change
        return utility

    def _draw_participants(self, utility: Floats, overshoot: bool) -> None:
        prior = self._electorate.mean, self._electorate.precision
        if self._authorship:
            slant = self._statements - self._agenda.mean
            prior = self._authorship.inform(prior, slant, self._agenda.precision)
        equations = self._by_participant.equations(self._statements, utility)
        previous = self._participants if overshoot else None
        self._participants = draw_coefficients(equations, prior, previous, self._rng)

    def _draw_statements(self, utility: Floats, overshoot: bool) -> None:
        prior = self._agenda.mean + self._owed_to_authors(), self._agenda.precision
        equations = self._by_statement.equations(self._participants, utility)
        previous = self._statements if overshoot else None
        self._statements = draw_coefficients(equations, prior, previous, self._rng)

    def _draw_priors(self) -> None:
        self._electorate.draw(self._participants, self._rng)
        if self._authorship:
            slant = self._statements - self._agenda.mean
            self._authorship.draw(self._participants, slant, self._agenda.precision, self._rng)
        self._agenda.draw(self._statements - self._owed_to_authors(), self._rng)

    def _owed_to_authors(self) -> Floats | float:
        return self._authorship.shift(self._participants) if self._authorship else 0.0


def _informative(seen: Consultation) -> tuple[Grouping, ...]:
    """The attributes that tell some participants from others, in an order free of the file's."""
    groupings = (main_groups(seen.attributes[name]) for name in sorted(seen.attributes))
    return tuple(grouping for grouping in groupings if np.ptp(grouping.group))
