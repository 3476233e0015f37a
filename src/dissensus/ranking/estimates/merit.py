"""Each item's merit in points of the scale: the mean score if every voter had scored it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from dissensus.data.answers import Comparisons
from dissensus.data.arrays import frozen
from dissensus.data.names import Numbered
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError
from dissensus.ranking.estimates.communities import Communities
from dissensus.ranking.estimates.likelihood import Reals, totals
from dissensus.ranking.estimates.sample import generator, representatives, samples, separated
from dissensus.ranking.estimates.scores import LEAST_SCORES, Panel
from dissensus.ranking.graphs import Mask
from dissensus.results import FrozenDict

DRAWS = 2_000


@dataclass(frozen=True, eq=False)
class Merit:
    """The posterior of the model in `scores`, fitted to the points. Arrays follow the items.

    Higher is better, as in `Preferences`, which holds ranks and reversed scales negated.

    Attributes:
        mean: The expected merit: `adjusted`, drawn towards the average as far as it is unsure.
        draws: Draws × items. Their mean is `mean`, unless there are blocks of ballots.
        raw: The plain mean score, NaN for an item with none.
        adjusted: The mean score once each voter's harshness and width of scale are taken out.
        noise: The standard deviation of one more score, around an item's merit.
        leniency: How far above the others each named voter scores the same items.
        unknown: Which items have too few scores to be placed.
        p_value: Of the hypothesis that all items have the same merit.
        communities: The piles that few scores or none connect. With none, `mean` takes the piles'
            levels at face value, and `draws` allow for any order of them.
    """

    mean: Reals
    draws: Reals
    raw: Reals
    adjusted: Reals
    noise: float
    leniency: Mapping[str, float]
    unknown: Mask
    p_value: float
    communities: Communities


def merit(preferences: Preferences, *, draws: int = DRAWS) -> Merit:
    """Fit the scores as they are, in points. The result depends on no seed and on no name."""
    preferences = separated(preferences)
    answers = preferences.answers
    if isinstance(answers, Comparisons):
        raise InputError("Comparisons have no scale of points", "Give ratings")
    panels = [Panel(sample) for sample in samples(preferences, answers.entries())]
    if not len(panels[0].count):
        raise InputError("There are no scores", "Give at least one, from a voter with some weight")
    found = [panel_merit(panel, draws // len(panels)) for panel in panels]
    together = frozen(np.concatenate([one.draws for one in found]))
    return replace(found[0], draws=together)


def panel_merit(panel: Panel, draws: int) -> Merit:
    sample, rows, weight = panel.sample, panel.sample.rows, panel.weight
    centre = np.float64(np.average(rows.score, weights=weight))
    value = panel.on_one_scale(rows.score - centre)
    of_leniency, of_noise = panel.variances(value)
    evidence = panel.evidence(value, of_noise / of_leniency, face_value=True)
    rng = generator()
    found = evidence.draw(sample.normals(draws, rng), rng)

    def by_item(column: Reals) -> Reals:
        mass = totals(rows.item, weight, sample.size)
        sums = totals(rows.item, weight * column, sample.size)
        return sums / np.where(mass > 0, mass, np.nan)

    level = centre - np.average(found.mean[rows.item], weights=weight)
    mean, kept = found.mean + level, panel.load / (panel.load + of_noise / of_leniency)

    def due_to_voter(score: Reals) -> Reals:
        shared = panel.mean_by(panel.community, residual := score - mean[rows.item])
        return np.asarray(shared + kept * panel.mean_by(rows.voter, residual - shared))

    voters, lenient = sample.preferences.voters, {}
    if not isinstance(voters, Numbered):
        who, first = np.unique(rows.voter, return_index=True)
        points = due_to_voter(rows.score)[first].round(3) + 0.0
        lenient = dict(zip((voters[voter] for voter in who), points.tolist(), strict=True))
    adjusted = by_item(value + centre - due_to_voter(value + centre))
    alike = representatives(sample, mean)
    return Merit(
        mean=frozen(mean[alike]),
        draws=found.strengths + np.float32(level),
        raw=frozen(by_item(rows.score)),
        adjusted=frozen(adjusted[alike]),
        noise=float(np.sqrt(evidence.noise)),
        leniency=FrozenDict(lenient),
        unknown=frozen(evidence.votes < LEAST_SCORES),
        p_value=evidence.p_value,
        communities=evidence.communities,
    )
