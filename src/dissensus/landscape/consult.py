"""From votes to a facilitator's findings."""

from dataclasses import replace
from itertools import compress
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from dissensus.data.consultation import Consultation
from dissensus.data.votes import AGREE, DISAGREE, Grouping, locate
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.inference.bayes import bayes
from dissensus.inference.canonical import canonical_order
from dissensus.inference.encoders import Encoder
from dissensus.inference.posterior import Posterior
from dissensus.inference.protocol import Indices
from dissensus.landscape.approval import Rates
from dissensus.landscape.attributes import attribute_findings, pooled_tests
from dissensus.landscape.blocks import Block, find_blocks
from dissensus.landscape.counts import agreeing_with_everything, count_votes, everyone
from dissensus.landscape.estimator import Estimator
from dissensus.landscape.exposure import find_not_asked
from dissensus.landscape.findings import decide, differences
from dissensus.landscape.groups import (
    MIN_GROUP_SIZE,
    MOST_GROUPS,
    OpinionGroups,
    find_groups,
    polis_groups,
)
from dissensus.landscape.result import OPINION_GROUP, Landscape
from dissensus.landscape.selection import taking
from dissensus.landscape.standings import rank_statements
from dissensus.public import Seed, Tabular, public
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
        confidence: That of the rank ranges, the shortlist's verdicts and the pairwise claims.
        groups: A number of opinion groups, or "polis" for its own. Without it, the votes decide
            whether there are any, and how many.
        min_group_size: The fewest members that make an opinion group.
        without_yea_sayers: Whether to leave out those who agreed with everything.
        encoder: A sentence-transformers model that reads the statements' texts.
        device: Where that model runs, such as "cpu" or "cuda:0".
        seed: Of the draws behind rank ranges and the shortlist. Nothing else is random.
        reading: Any options of `read_consultation`.
    """
    consultation = as_consultation(consultation, reading)
    _check(consultation, groups, min_group_size)
    check_top(top, len(consultation.statements), "statement")
    check_confidence(confidence, highest=0.99)
    yea_saying = agreeing_with_everything(consultation)
    yea_sayers = tuple(compress(consultation.participants, yea_saying))
    if without_yea_sayers and yea_sayers:
        source = consultation.source.counting(len(yea_sayers), "yea-sayer", "left out")
        consultation = replace(taking(consultation, np.flatnonzero(~yea_saying)), source=source)
    votes, people, statements = _canonical(consultation)
    blocks = find_blocks(votes)
    if consultation.weights is not None and consultation.weighting == "counts":
        consultation, blocks = _counted_out(consultation, consultation.weights, blocks)
        votes, people, statements = _canonical(consultation)
    in_block = np.isin(votes.participants, [id_ for block in blocks for id_ in block.members])
    independent = _without_votes(votes, in_block)
    with threadpool_limits(1, "blas"):
        if groups == "polis":
            opinion = polis_groups(votes)
        else:
            opinion = find_groups(independent, count=groups, min_size=min_group_size)
        named = {OPINION_GROUP: opinion.grouping} if opinion.names else {}
        attributes = {**named, **votes.attributes}
        not_asked = find_not_asked(independent, attributes, in_block)
        tests = pooled_tests(independent, opinion.positions)
    weights = _survey_weights(votes)
    posterior = _fit(independent, opinion, weights, encoder, device)
    found = () if groups == "polis" else (opinion.grouping, *opinion.alternatives)
    estimator = Estimator(votes, posterior, in_block, not_asked, found, seed)
    groupings = [everyone(votes), *attributes.values(), *opinion.alternatives]
    whole, *parts = (
        FrozenDict({name: approval.taking(statements) for name, approval in part.items()})
        for part in estimator.approval(groupings, weights)
    )

    ids, (overall,) = consultation.statements, whole.values()
    by = dict(zip(attributes, parts, strict=False))
    by_group = by.get(OPINION_GROUP, FrozenDict({}))
    lead = None if opinion.bloc is None else _lead(votes, opinion.bloc)[statements]
    findings = decide(ids, overall, by_group, lead)
    among_asked = decide(ids, overall, by_group, lead, among_asked=True)
    alternatives = {len(other): decide(ids, overall, other) for other in parts[len(attributes) :]}
    return Landscape(
        consultation=consultation,
        approval=overall,
        by=FrozenDict(by),
        groups=opinion.taking(people),
        differences=FrozenDict(differences(by_group)),
        findings=findings,
        among_asked=among_asked.among(set(ids) - findings.verdicts().keys()),
        attributes=FrozenDict(attribute_findings(tests, by, ids)),
        not_asked=not_asked,
        blocks=blocks,
        standings=rank_statements(ids, overall, by_group, findings, top=top, confidence=confidence),
        alternatives=FrozenDict(alternatives),
        yea_sayers=yea_sayers,
        converged=posterior.converged or overall.is_complete,
    )


def _canonical(consultation: Consultation) -> tuple[Consultation, Indices, Indices]:
    """In an order that owes nothing to ids, and where each participant and statement went."""
    order = canonical_order(consultation)
    return (
        taking(consultation, *order),
        np.argsort(order.participants),
        np.argsort(order.statements),
    )


def _counted_out(
    consultation: Consultation, counts: Rates, blocks: tuple[Block, ...]
) -> tuple[Consultation, tuple[Block, ...]]:
    """With a participant for each person whom a count stands for. Such copies make no block."""
    people = np.repeat(np.arange(len(counts)), counts.astype(np.intp))
    source = consultation.source.counting(
        int(np.sum(counts == 0)), "participant", "left out with a count of 0"
    )
    copies = replace(taking(consultation, people), weights=None, source=source)

    def with_copies(block: Block) -> Block:
        members = np.isin(people, locate(block.members, consultation.participants))
        return replace(block, members=tuple(compress(copies.participants, members)))

    return copies, tuple(block for block in map(with_copies, blocks) if block.members)


def _without_votes(consultation: Consultation, people: NDArray[np.bool_]) -> Consultation:
    if not people.any():
        return consultation
    votes, pairwise = consultation.votes, consultation.pairwise
    return replace(
        consultation,
        votes=votes[~people[votes.participant]],
        pairwise=pairwise[~people[pairwise.participant]],
    )


def _survey_weights(consultation: Consultation) -> Rates | None:
    """Equal weights are none."""
    weights = consultation.weights
    return None if weights is None or not np.ptp(weights) else weights


def _fit(
    consultation: Consultation,
    opinion: OpinionGroups,
    weights: Rates | None,
    encoder: str | Encoder | None,
    device: str | None,
) -> Posterior:
    """Groups that were made from the votes stay out, since they would only confirm themselves."""
    known = list(consultation.attributes.values())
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
    return bayes(replace(consultation, attributes=attributes), encoder=encoder, device=device)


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
