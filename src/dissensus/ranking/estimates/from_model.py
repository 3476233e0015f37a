"""The route with a model: from fits to ranks, ratings and shares."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import stdtrit

from dissensus import progress
from dissensus.data.answers import Comparisons, Positions
from dissensus.data.arrays import frozen
from dissensus.data.battles import Categories
from dissensus.data.names import Numbered
from dissensus.ranking.claims import Claims
from dissensus.ranking.estimates.aim import Aim
from dissensus.ranking.estimates.asking import unseen_battles, with_asks
from dissensus.ranking.estimates.by_category import by_category, check_categories
from dissensus.ranking.estimates.controls import Controls
from dissensus.ranking.estimates.fitting import Fitted, fit_comparisons, fit_scores
from dissensus.ranking.estimates.fragility import Search
from dissensus.ranking.estimates.judges import Trust
from dissensus.ranking.estimates.likelihood import Reals, totals
from dissensus.ranking.estimates.merit import panel_merit
from dissensus.ranking.estimates.own_votes import OwnVotes
from dissensus.ranking.estimates.ratings import AVERAGE, POINTS, Interval
from dissensus.ranking.estimates.result import ByCategory, Difference, Estimate, Prompts
from dissensus.ranking.estimates.sample import AnySample, generator
from dissensus.ranking.exposure import votes_per_item
from dissensus.ranking.from_draws import ValueDraws
from dissensus.ranking.standings import MOST_ITEMS_UNASKED
from dissensus.ranking.tally import Tally
from dissensus.results import FrozenDict


def fitted(sample: AnySample, tally: Tally | None, aim: Aim) -> Fitted:
    if isinstance(sample.rows, Comparisons):
        return fit_comparisons(sample, aim.draws, aim.confidence)
    every_pair = sample.size <= MOST_ITEMS_UNASKED
    return fit_scores(sample, aim.draws, tally, every_pair=every_pair)


def from_model(counted: Sequence[AnySample], tally: Tally | None, aim: Aim) -> Estimate:
    """The first way of counting gives the estimates, and all of them together the bounds."""
    preferences = counted[0].preferences
    if categories := preferences.categories:
        check_categories(categories, len(preferences.items))
    fits = [fitted(sample, tally, aim) for sample in counted]
    main, found = fits[0], _leaderboard(fits, votes_per_item(preferences), aim)
    if main.log:
        found = _with_log(found, main, aim)
    elif main.panel and preferences.kind == "ratings":
        named = not (isinstance(preferences.voters, Numbered) or preferences.examples)
        found = replace(
            found, leniency=(named and panel_merit(main.panel, draws=2).leniency) or None
        )
    return _with_categories(found, fits, categories, aim) if categories else found


def _leaderboard(fits: Sequence[Fitted], votes: Reals, aim: Aim) -> Estimate:
    main = fits[0]
    items, evidence, fit = main.sample.preferences.items, main.evidence, main.fit
    in_pairs, few = main.panel is None, len(items) <= MOST_ITEMS_UNASKED
    if few and (cycles := _cycles(main, aim.confidence)):
        fit = replace(fit, fits=False, cycles=cycles)
    circling = np.isin(items, [item for cycle in fit.cycles for item in cycle])
    draws = ValueDraws(
        items=items,
        values=_stacked([one.win_shares for one in fits]),
        votes=main.votes,
        divided=evidence.dispersion.divided(aim.confidence) | circling,
        unknown=main.unknown,
        p_value=main.p_value,
        confidence=aim.confidence,
        strengths=_stacked([one.posterior.strengths for one in fits]),
        part=evidence.communities.part if evidence.communities.parts > 1 else None,
        alike=main.alike,
        estimate=main.wins(main.posterior.mean),
    )
    shares, claims = _pairwise(fits, draws, aim) if few else (None, None)
    found = draws.standings(claims, aim.top)
    strengths, voted = _bounds(fits, aim), evidence.votes > 0
    only_judged = ~voted & bool(main.log and main.log.opinions)
    # The doubt about an item that only a judge saw would reach every rating through the average.
    rated = _bounds(fits, aim, np.flatnonzero(voted)) if only_judged.any() else strengths
    wins, ratings = (
        np.where(draws.unknown, np.nan, draws.own(figures))
        for figures in (main.wins(strengths), AVERAGE + POINTS * main.log_odds * rated)
    )
    search = None
    if main.refit and not found.says_nothing:
        search = Search.of(main.refit, main.posterior, main.placed, aim.top or 1)
    if search and only_judged[search.inside].any():  # no votes put it there
        search = None
    return Estimate(
        route="model",
        standings=with_asks(found, draws, main.pairs, main.worth, circling, in_pairs=in_pairs),
        shares=shares,
        votes=votes,
        in_pairs=in_pairs,
        win_share=Interval.of(*wins),
        rating=Interval.of(*ratings, digits=2),
        fit=fit,
        unlinked=0 if draws.part is None else evidence.communities.parts,
        weak_links=main.weak_links(),
        side_bias=main.side_bias,
        items_differ=draws.differ,
        mean_score=_mean_scores(main.sample, aim),
        search=search,
    )


def _around(strengths: Reals, items: Positions | None) -> Reals:
    """Measured from the average of some items; without any, as they are."""
    if items is None:
        return strengths
    return np.asarray(strengths - strengths[..., items].mean(axis=-1, keepdims=True))


def _bounds(fits: Sequence[Fitted], aim: Aim, items: Positions | None = None) -> Reals:
    """The strengths, with their lower and upper bounds."""
    ends = [np.quantile(_around(one.posterior.strengths, items), aim.tails, axis=0) for one in fits]
    mean = _around(fits[0].posterior.mean, items)
    return np.array([mean, np.min(ends, axis=(0, 1)), np.max(ends, axis=(0, 1))])


def _with_log(found: Estimate, main: Fitted, aim: Aim) -> Estimate:
    assert main.log
    people, judged = main.log.people, main.log.judged
    found = replace(
        found, controls=Controls.of(main.log, main.posterior, main.placed, aim.confidence)
    )
    if (prompt := people.sample.prompt) is not None:
        distinct = int(np.count_nonzero(np.bincount(prompt)))
        found = replace(found, prompts=Prompts(distinct, round(people.correlations.prompt, 3)))
    if judged is None:
        return found
    alone = people.evidence.draw(people.sample.normals(1_000, rng := generator()), rng).strengths
    seen = np.flatnonzero(people.votes)
    alone, helped = (_around(each, seen)[:, seen] for each in (alone, main.posterior.strengths))
    # Between items that no votes link, the doubt is only the prior's, and would swell the gain.
    doubt = np.minimum(alone.var(axis=0), 2 / people.likelihood.diagonal[seen].clip(1e-3))
    narrower = doubt / helped.var(axis=0)
    return replace(
        found,
        judges=tuple(Trust.of(judged, one, aim.confidence) for one in judged.opinions),
        worth=int(float(f"{people.votes.sum() / 2 * np.median(narrower):.2g}")),
        battles=unseen_battles(found.standings, [one.judge for one in judged.opinions]),
    )


def _with_categories(
    found: Estimate, fits: Sequence[Fitted], categories: Categories, aim: Aim
) -> Estimate:
    split = [by_category(one, categories, aim.draws) for one in fits]
    (main, hierarchy), items = split[0], found.standings.items
    (above, p_values), names = hierarchy.differences(), list(main)
    # Items that are equal on the whole may still differ within a category.
    p_value = 2 * min(fits[0].p_value, p_values.min() * len(items))
    by, voters = {}, {}
    for name in progress.track(names, "Ranking categories"):
        own = [replace(parts[name], p_value=p_value) for parts, _ in split]
        by[name] = _leaderboard(own, frozen(own[-1].votes.round(6)), aim)
        voters[name] = own[-1].sample.voters
    differ = (
        Difference(items[at], names[above[:, at].argmax()], names[above[:, at].argmin()])
        for at in np.lexsort((np.array(items), p_values))
        if p_values[at] < (1 - aim.confidence) / len(items)
    )
    spread = round(POINTS * hierarchy.spread, 1)
    common = ByCategory(
        categories.title, spread, tuple(differ), FrozenDict(voters), fits[-1].sample.voters
    )
    return replace(found, by=FrozenDict(by), categories=common)


def _mean_scores(sample: AnySample, aim: Aim) -> Interval | None:
    """Each item's weighted mean over its examples, with Student's interval."""
    rows, size = sample.rows, sample.size
    if isinstance(rows, Comparisons) or not sample.preferences.examples:
        return None
    score, weight = (
        rows.score * (1 - 2 * sample.preferences.lower_is_better),
        sample.say[rows.voter],
    )
    mass = totals(rows.item, weight, size)
    mass[mass == 0] = np.nan
    mean, number = (
        totals(rows.item, weight * score, size) / mass,
        mass * sample.kish(rows.item, rows.voter),
    )
    # One imagined score at each end of the scale keeps a perfect record from seeming certain.
    ends = sum((end - mean) ** 2 for end in (score.min(), score.max())) / number**2
    variance = totals(rows.item, (weight * (score - mean[rows.item])) ** 2, size) / mass**2 + ends
    margin = stdtrit((number - 1).clip(min=1), aim.tails[1]) * np.sqrt(variance)
    return Interval.of(*np.clip([mean, mean - margin, mean + margin], score.min(), score.max()))


def _stacked(draws: list[Reals]) -> Reals:
    return draws[0] if len(draws) == 1 else np.concatenate(draws)


def _cycles(fitted: Fitted, confidence: float) -> tuple[frozenset[str], ...]:
    items = fitted.sample.preferences.items
    own = OwnVotes.of(fitted.pairs, fitted.posterior)
    return Claims(items, own.sure_majorities(len(items), confidence)).cycles


def _pairwise(fits: Sequence[Fitted], draws: ValueDraws, aim: Aim) -> tuple[Interval, Claims]:
    shares = [one.shares() for one in fits]
    voters = [one.panel_size for one in fits]
    low, high = (
        outermost.reduce([one.bound(level, size) for one, size in zip(shares, voters, strict=True)])
        for outermost, level in zip((np.minimum, np.maximum), aim.tails, strict=True)
    )
    freedom = fits[0].evidence.dispersion.freedom if fits[0].panel else None
    doubt = np.maximum.reduce([one.doubt(aim.needed, freedom) for one in shares])
    return Interval.of(shares[0].quantile(0.5), low, high), draws.claims(doubt.round(12))
