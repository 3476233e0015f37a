"""From votes to a facilitator's findings."""

from dataclasses import replace
from itertools import compress
from typing import Any, Literal

import numpy as np
from threadpoolctl import threadpool_limits

from dissensus.data.consultation import Consultation
from dissensus.data.votes import AGREE, DISAGREE, Grouping
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.inference.bayes import bayes
from dissensus.inference.encoders import Encoder
from dissensus.inference.posterior import Posterior
from dissensus.landscape.approval import Rates
from dissensus.landscape.attributes import attribute_findings, pooled_tests
from dissensus.landscape.blocks import find_blocks
from dissensus.landscape.counts import agreeing_with_everything, count_votes, everyone
from dissensus.landscape.digest import remembering, with_digest
from dissensus.landscape.disclosure import divisions, with_rests
from dissensus.landscape.estimator import Estimator
from dissensus.landscape.exposure import NotAsked, find_not_asked
from dissensus.landscape.findings import decide, differences
from dissensus.landscape.groups import (
    MIN_GROUP_SIZE,
    MOST_GROUPS,
    OpinionGroups,
    find_groups,
    polis_groups,
)
from dissensus.landscape.result import OPINION_GROUP, Landscape
from dissensus.landscape.selection import canonical, counted_out, taking, without_votes
from dissensus.landscape.slate import check_seats
from dissensus.landscape.standings import rank_statements
from dissensus.public import Seed, Tabular, When, public
from dissensus.ranking.standings import CONFIDENCE, check_confidence, check_top
from dissensus.readers.given import as_consultation
from dissensus.results import FrozenDict

MOST_FIGURES = 1_000_000
MOST_COUNTED_VOTES = 5_000_000
_WEIGHT_BANDS = 4


@public
def consult(
    consultation: Tabular,
    *,
    top: int | None = None,
    slate: int | None = None,
    population: Tabular = None,
    since: When | None = None,
    confidence: float = CONFIDENCE,
    groups: int | Literal["polis"] | None = None,
    min_group_size: int = MIN_GROUP_SIZE,
    without_yea_sayers: bool = False,
    encoder: str | Encoder | None = None,
    device: str | None = None,
    seed: Seed = 0,
    **reading: Any,
) -> Landscape:
    """Estimate what is supported, by whom, and where the opinion groups meet.

    Args:
        consultation: An export, a table of votes, a frame or a `Consultation`.
        top: The size of a shortlist of the most approved statements.
        slate: How many statements should speak for everybody in proportion, or 0 for none.
            Without it, there are ten wherever twenty or more could be chosen.
        population: A file or frame of `attribute,group,share`, or a dict of such shares by
            attribute and group. The result then also holds what can be said of that population.
        since: A time such as "2026-01-31", or "7d" before the last vote. The result then also holds
            what has changed, and its opinion groups keep the names that they had.
        confidence: That of the rank ranges, the shortlist's verdicts and the pairwise claims.
        groups: A number of opinion groups, or "polis" for its own. Without it, the votes decide
            whether there are any, and how many.
        min_group_size: The fewest members that make an opinion group.
        without_yea_sayers: Whether to leave out those who agreed with everything.
        encoder: A sentence-transformers model that reads the statements' texts, for the estimates
            and the themes.
        device: Where that model runs, such as "cpu" or "cuda:0".
        seed: Has no effect, since the result depends on the votes alone.
        reading: Any options of `read_consultation`.
    """
    reading |= {} if since is None else {"since": since}
    consultation = as_read = as_consultation(consultation, reading)
    _check(consultation, groups, min_group_size)
    check_top(top, len(consultation.statements), "statement")
    check_seats(slate)
    check_confidence(confidence, highest=0.99)
    yea_saying = agreeing_with_everything(consultation)
    yea_sayers = tuple(compress(consultation.participants, yea_saying))
    if without_yea_sayers and yea_saying[consultation.votes.without_passes().participant].all():
        cause = "Everybody who took a side agreed with everything"
        raise InputError(cause, ("Leave out ", Option("without_yea_sayers")))
    if without_yea_sayers and yea_sayers:
        source = consultation.source.counting(len(yea_sayers), "yea-sayer", "left out")
        consultation = replace(taking(consultation, np.flatnonzero(~yea_saying)), source=source)
    votes, people, statements = canonical(consultation)
    blocks = find_blocks(votes)
    if consultation.weights is not None and consultation.weighting == "counts":
        consultation, blocks = counted_out(consultation, consultation.weights, blocks)
        _check(consultation, groups, min_group_size)
        votes, people, statements = canonical(consultation)
    if population is not None:
        from dissensus.landscape.population import reweighted
        from dissensus.landscape.raking import rake
        from dissensus.readers.consultations.population import read_population

        raked = rake(votes, read_population(population, votes, reading.get("encoding")))
    if earlier := as_read.earlier:
        from dissensus.landscape import changes, continuity

        then = changes.as_it_stood(as_read, earlier, ~(yea_saying & without_yea_sayers))
        before = _before(
            then, groups, min_group_size=min_group_size, encoder=encoder, device=device
        )
    in_block = np.isin(votes.participants, [id_ for block in blocks for id_ in block.members])
    independent = without_votes(votes, in_block)
    with threadpool_limits(1, "blas"):
        if groups == "polis":
            opinion = polis_groups(votes)
        else:
            opinion = find_groups(independent, count=groups, min_size=min_group_size)
        if earlier:
            opinion = continuity.named_as_before(opinion, votes.participants, before)
        named = {OPINION_GROUP: opinion.grouping} if opinion.names else {}
        attributes = {**named, **votes.attributes}
        not_asked = find_not_asked(independent, attributes, in_block)
        tests = pooled_tests(independent, opinion.positions)
    weights = _survey_weights(votes)
    encoder = remembering(encoder, device)
    posterior = _fit(independent, opinion, not_asked, weights, encoder, device)
    found = () if groups == "polis" else (opinion.grouping, *opinion.alternatives)
    estimator = Estimator(votes, posterior, in_block, not_asked, found)
    # A report has room for only so many groups, and the attributes that tell most go first.
    telling = sorted(tests, key=lambda name: 2 if (p := tests[name].p_value) is None else p)
    late = changes.late_voters(votes, before.consultation) if earlier else ()
    shareable = divisions(votes, telling, late)
    rests = [each.rest for each in shareable.values() if each.rest]
    groupings = [everyone(votes), *attributes.values(), *opinion.alternatives, *rests]
    whole, *parts = (
        FrozenDict({name: approval.taking(statements) for name, approval in part.items()})
        for part in estimator.approval(groupings, weights)
    )

    parts, of_rests = parts[: len(parts) - len(rests)], parts[len(parts) - len(rests) :]
    ids, (overall,) = consultation.statements, whole.values()
    by = dict(zip(attributes, parts, strict=False))
    by_group = by.get(OPINION_GROUP, FrozenDict({}))
    lead = None if opinion.bloc is None else _lead(votes, opinion.bloc)[statements]
    findings = decide(ids, overall, by_group, lead)
    among_asked = decide(ids, overall, by_group, lead, among_asked=True)
    alternatives = {len(other): decide(ids, overall, other) for other in parts[len(attributes) :]}
    landscape = Landscape(
        consultation=consultation,
        approval=overall,
        by=FrozenDict(by),
        groups=opinion.taking(people),
        differences=FrozenDict(differences(by_group)),
        findings=findings,
        among_asked=among_asked.among(set(ids) - findings.verdicts().keys()),
        attributes=FrozenDict(attribute_findings(tests, by, ids)),
        divisions=FrozenDict(with_rests(shareable, of_rests, people)),
        not_asked=not_asked,
        blocks=blocks,
        standings=rank_statements(ids, overall, by_group, findings, top=top, confidence=confidence),
        alternatives=FrozenDict(alternatives),
        yea_sayers=yea_sayers,
        converged=posterior.converged or overall.is_complete,
    )
    if earlier:
        changed = changes.changes_between(before, landscape, earlier.when, estimator, weights)
        landscape = replace(landscape, changes=changed)
    if population is not None:
        landscape = replace(landscape, population=reweighted(landscape, raked, estimator, lead))
    return with_digest(landscape, estimator, weights, attributes, slate, encoder)


def _before(then: Consultation, groups: int | Literal["polis"] | None, **options: Any) -> Landscape:
    """There may have been too few people for the groups that are asked for."""
    try:
        return consult(then, slate=0, groups=groups, **options)
    except InputError:
        if groups is None:
            raise
        return consult(then, slate=0, **options)


def _survey_weights(consultation: Consultation) -> Rates | None:
    """Equal weights are none."""
    weights = consultation.weights
    return None if weights is None or not np.ptp(weights) else weights


def _fit(
    consultation: Consultation,
    opinion: OpinionGroups,
    not_asked: tuple[NotAsked, ...],
    weights: Rates | None,
    encoder: str | Encoder | None,
    device: str | None,
) -> Posterior:
    """Groups that were made from the votes stay out, since they would only confirm themselves."""
    known = list(consultation.attributes.values())
    for part in not_asked:
        # Who was asked says something of who they are, and so of their votes on the rest.
        missed = np.isin(consultation.participants, part.members)
        known.append(Grouping(("asked", "not asked"), missed.astype("i")))
    if weights is not None:
        # Those with most say may think differently, so the model must be able to tell them.
        edges = np.quantile(weights, np.linspace(0, 1, _WEIGHT_BANDS + 1)[1:-1], method="lower")
        known.append(
            Grouping(tuple(map(str, range(_WEIGHT_BANDS))), edges.searchsorted(weights).astype("i"))
        )
    if opinion.origin == "polis":
        # These groups may rest on votes that the export lacks, so they are evidence like any other.
        known.append(opinion.grouping)
    attributes = {str(at): grouping for at, grouping in enumerate(known)}
    seen = replace(consultation, attributes=attributes)
    return bayes(seen, rng=np.random.default_rng(0), encoder=encoder, device=device)


def _lead(consultation: Consultation, bloc: Grouping) -> Rates:
    counts = count_votes(consultation, bloc)
    return np.asarray(counts[AGREE][0] - counts[DISAGREE][0], float)


def _check(consultation: Consultation, groups: object, min_group_size: int) -> None:
    if groups not in (None, "polis", *range(2, MOST_GROUPS + 1)):
        remedy = f"Give a number from 2 to {MOST_GROUPS}, or 'polis'"
        raise InputError(f"The groups cannot be {groups!r}", remedy)
    if consultation.weights is not None and consultation.weighting == "counts":
        votes = consultation.weights[consultation.votes.participant].sum()
        if votes > MOST_COUNTED_VOTES:
            cause = f"The counts make {votes:,.0f} votes; the limit is {MOST_COUNTED_VOTES:,}"
            raise InputError(
                cause, ("If they are no numbers of people, give ", Option("weights", "survey"))
            )
    if min_group_size < 2:
        raise InputError("A group needs at least two members", ("Raise ", Option("min_group_size")))
    if OPINION_GROUP in consultation.attributes:
        raise InputError(f"The attribute name {OPINION_GROUP!r} is taken", "Rename that column")
    figures = len(consultation.statements) * sum(
        len(g.names) for g in consultation.attributes.values()
    )
    if figures > MOST_FIGURES:
        cause = f"The attributes' groups times the statements make {figures:,} figures"
        raise InputError(f"{cause}; the limit is {MOST_FIGURES:,}", "Use fewer attributes")
    if not len(consultation.votes.without_passes()):
        raise InputError("There are no votes but passes, so there is no approval to estimate")
