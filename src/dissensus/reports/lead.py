"""The opening of a ranking: who leads and on what basis, with the counts beside it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from dissensus.ranking.lead import MOST_LEADERS, Lead
from dissensus.ranking.result import SelectiveResult
from dissensus.ranking.tally import HeadToHead, Tally
from dissensus.reports import counts
from dissensus.reports.cells import Cell, Tag, interval, share, text_of
from dissensus.reports.counts import Columns
from dissensus.reports.document import Block, Note, Table
from dissensus.reports.path import of_voters
from dissensus.wording import counted, listing, number

if TYPE_CHECKING:
    from dissensus.ranking.estimates.estimate import Estimate

_MOST_LISTED, _LONGEST_HEADLINE = 12, 150
_COUNTS = {"approvals": "approvals", "points": "points", "mean": "mean score", "merit": "merit"}


def leaders(names: tuple[str, ...] | frozenset[str]) -> str:
    """Some items as the subject and verb of a headline."""
    if len(names) > MOST_LEADERS:
        return f"{len(names):,} items lead"
    listed = sorted(names) if isinstance(names, frozenset) else names
    return f"{listing(listed)} {'comes first' if len(names) == 1 else 'lead'}"


def headline(result: SelectiveResult, *, figures: bool = True) -> str:
    """The most useful true sentence. Without `figures` it holds no sum of votes."""
    size, lead = len(result.tally.items), result.shortlist or result.leader
    if size == 1:
        return f"{lead.items[0]} is the only item."
    if lead.basis is None:
        if result.estimate:
            return "The votes do not tell the items apart: each could have any rank."
        if size == 2:
            return "The 2 items are level head to head."
        return f"None of the {size:,} items beats all the others head to head."
    cut = next((cut for cut in result.cuts if cut.after == len(lead.items)), None)
    if cut and lead.basis == "majority":
        price = f"at most {of_voters(cut.dissenters, result.tally)}" if cut.dissenters else "nobody"
        return f"{leaders(lead.items)}, overruling {price if figures else 'only a minority'}."
    if result.shortlist and len(lead.items) > 1:
        return _top(result, lead)
    return _first(result, lead, figures)


def _first(result: SelectiveResult, lead: Lead, figures: bool) -> str:
    first, who = lead.items[0], leaders(lead.items)
    it, others = ("it", "each other item") if len(lead.items) == 1 else ("each", "all the rest")
    if apart := int(result.listing.set_apart.sum()):
        others += f" but {apart:,} with few votes"
    if lead.basis == "majority":
        return f"{who}: a majority of all voters prefers {it} to {others}."
    if lead.basis == "head_to_head" and result.counts.main == "approvals":
        each = (
            of_voters(result.counts.strength.max(), result.tally) if figures else "the most voters"
        )
        return f"{who}, {'each ' * (len(lead.items) > 1)}approved by {each}."
    if lead.basis == "head_to_head":
        return f"{who}, beating {others} head to head among those who chose between the two."
    if lead.basis == "count":
        return (
            f"{who} on {count_name(result)}, among {result.listing.contenders:,} items of which "
            "none beats all the others head to head."
        )
    rivals = [name for name in result.leader.items if name != first]
    if result.leader.basis is None:
        return f"{first} leads on the estimate, but any item could be first."
    if not rivals:
        other = "other with enough votes" if apart else "other"
        return f"{first} comes first on the estimate, and no {other} could be first."
    named = listing(rivals) if len(rivals) < MOST_LEADERS else counted(len(rivals), "other")
    return f"{first} leads on the estimate, but {named} could also be first."


def count_name(result: SelectiveResult) -> str:
    return _COUNTS.get(str(result.counts.main), "head-to-head wins")


def _top(result: SelectiveResult, lead: Lead) -> str:
    basis = {
        "majority": "by a majority of all voters",
        "head_to_head": "head to head",
        "estimate": "on the estimate",
        "count": f"{'' if result.estimate else 'head to head, and then '}on {count_name(result)}",
    }[str(lead.basis)]
    if result.counts.main == "approvals":
        basis = "on approvals"
    most = _MOST_LISTED if len(lead.items) <= _MOST_LISTED else MOST_LEADERS + 1
    while most > 1 and len(listing(lead.items, most=most)) > _LONGEST_HEADLINE:
        most -= 1
    return f"The top {len(lead.items):,} {basis}: {listing(lead.items, most=most)}."


def support(result: SelectiveResult) -> Iterator[Block]:
    """The figures behind the headline."""
    lead, columns = result.shortlist or result.leader, result.counts.columns
    sentences = []
    if len(lead.items) == 1 and len(result.tally.items) > 1 and not result.tiers_answer:
        first = result.tally.position(lead.items[0])
        nouns = {"first_choices": "first choice", "points": "point"}
        has = [counted(columns[n][first], nouns[n]) for n in columns if n in nouns]
        sentences += [f"It has {listing(has)}."] if has else []
    if lead.closest and not result.tiers_answer and result.counts.main != "approvals":
        pair = lead.closest
        score = _score(pair, result.tally)
        sentences.append(f"The closest contest is {score}, for {pair.first} over {pair.second}.")
    if result.shortlist and result.listing.estimated and result.estimate:
        from dissensus.reports import estimates

        sentences.append(estimates.wording(result.estimate).finding())
        sentences += [f"The list is the first {result.top:,} rows below."] * (len(lead.items) > 1)
    yield " ".join(sentences)
    if lead.tied and lead.basis:
        tie = f"{listing(lead.tied)} are tied at the line, so only their names put them in order."
        yield Note(tie, warning=True)
    yield _by_points(result)
    yield set_apart(result)


def _by_points(result: SelectiveResult) -> str | None:
    """Where `choose`, which goes by points, would make another list."""
    lead, points = result.shortlist, result.counts.strength
    if not lead or not lead.basis or result.counts.main != "points":
        return None
    listed = np.isin(result.tally.items, lead.items)
    by_points = np.zeros_like(listed)
    by_points[np.lexsort((~listed, -points))[: len(lead.items)]] = True
    if (by_points == listed).all():
        return None
    added, dropped = (
        listing(result.tally.items[at] for at in result.listing.order if side[at])
        for side in (by_points & ~listed, listed & ~by_points)
    )
    return (
        f"By points, {added} would take the place of {dropped}. Points count how much a voter "
        "prefers an item; a contest asks only which of two."
    )


def _score(pair: HeadToHead, tally: Tally) -> str:
    return " to ".join(map(tally.preferences.amount, (pair.prefer_first, pair.prefer_second)))


def set_apart(result: SelectiveResult) -> str | None:
    apart = [at for at in result.listing.order if result.listing.set_apart[at]]
    votes = result.counts.columns.get("votes")
    if not apart or votes is None:
        return None
    names = (f"{result.tally.items[at]} ({number(votes[at])})" for at in apart)
    return f"Set apart, with too few votes to place: {listing(names, most=12)}."


def _columns(result: SelectiveResult, *, shared: bool) -> Columns:
    about = counts.about_columns(result.tally.preferences)
    return about | counts.count_columns(result.counts, shared=shared, without=["merit"])


def counts_table(result: SelectiveResult) -> list[Block]:
    """Every item in order, with its counts."""
    listing_, lead = result.listing, result.shortlist

    def table(*, shared: bool) -> list[Block]:
        names = counts.labels(result.tally.preferences, short=not shared)
        columns: Columns = {"Place": listing_.places.tolist(), "Item": names}
        columns |= _columns(result, shared=shared)
        if not result.cuts and listing_.victories is not None and result.counts.main != "approvals":
            columns["Beats"] = listing_.victories.tolist()
        if lead and lead.basis and result.top_cut not in result.cuts:
            columns[f"Top {result.top}"] = _verdicts(result, lead)
        placed = [at for at in listing_.order if not listing_.set_apart[at]]
        beats = Note("Beats: how many items it beats head to head.") if "Beats" in columns else None
        limit = max(counts.MOST_ROWS, min((result.top or 0) + 5, 60))
        return [*counts.table(columns, placed, result.counts, limit), beats]

    return counts.for_each_reader(table)


def _verdicts(result: SelectiveResult, lead: Lead) -> list[Cell]:
    """A close call fails to win, or to lose, against an item on the other side of the line."""
    inside = np.isin(result.tally.items, lead.items)
    close = result.listing.contested(inside)
    return [
        Tag(f"{'in' if one else 'out'}, a close call", "open", "close call")
        if unsure
        else Tag(*(("in", "good") if one else ("out", "bad")))
        for one, unsure in zip(inside, close, strict=True)
    ]


def estimated(
    result: SelectiveResult, estimate: "Estimate", *, figures: bool = True
) -> list[Block]:
    """The estimates' sections in the report's one order; with `figures`, beside the counts."""
    from dissensus.reports import estimates

    estimate = replace(estimate, standings=replace(estimate.standings, order=result.listed))
    preferences, words = result.tally.preferences, estimates.wording(estimate)

    def table(*, shared: bool) -> list[Block]:
        own = _columns(result, shared=shared) if figures else counts.about_columns(preferences)
        left_out = ["Won", "Lost", *["Wins"] * ("Adjusted" in own)]
        columns = {h: cells for h, cells in own.items() if h not in words.columns} | {
            **words.columns
        }
        columns = {header: cells for header, cells in columns.items() if header not in left_out}
        names = dict(
            zip(preferences.items, counts.labels(preferences, short=not shared), strict=True)
        )
        labelled = replace(words, label=names.__getitem__, columns=columns)
        placed = int((~result.listing.set_apart).sum())
        blocks = estimates.ranks(labelled, estimate, everything=result.ranges, only=placed)
        # In a paper, a mean of percentiles would be taken for one of scores.
        means = f" Means are of {preferences.meaning}." * ("Mean" in own)
        blocks = [
            b._replace(legend=b.legend + means) if isinstance(b, Table) else b for b in blocks
        ]
        return [*blocks, *counts.legend(result.counts, columns)]

    blocks = counts.for_each_reader(table)
    if estimate.standings.says_nothing:
        blocks = counts_table(result) if result.counts.main else estimates.by_name(estimate)
        blocks = blocks if figures else []
    return estimates.sections(estimate, leading=result.listing.estimated, table=blocks)


def why(result: SelectiveResult) -> Iterator[str]:
    """What put one of the two items that were named ahead, where no tier did."""
    if (asked := result.explanation) is None or not asked.share_a_tier:
        return
    tally, estimate = result.tally, result.estimate
    ahead, behind = result.listing.in_order(asked.counts.first, asked.counts.second)
    i, j = tally.position(ahead), tally.position(behind)
    basis, figures = result.listing.basis_between(i, j), _columns(result, shared=True)
    if estimate and estimate.win_share and "Adjusted" not in figures:
        figures = {"Estimated wins": list(map(share, estimate.win_share.estimate)), **figures}
    about = counts.about_columns(tally.preferences)
    sides = [
        f"{header.lower()} {text_of(cells[i])} against {text_of(cells[j])}"
        for header, cells in figures.items()
        if header not in about
    ]
    score = _score(tally.between(ahead, behind), tally)
    verdict = {
        None: f"Nothing puts {ahead} or {behind} ahead",
        "set_apart": f"{behind} has too few votes to be placed beside {ahead}",
        "estimate": f"{ahead} is ahead of {behind} on the estimate",
        "head_to_head": f"{ahead} is ahead of {behind} head to head, by {score}",
        "count": f"{ahead} is ahead of {behind} on {count_name(result)}",
    }[basis]
    yield f"{verdict}." + f" Their figures: {'; '.join(sides)}." * bool(sides)
    if estimate and estimate.shares and basis == "estimate":
        middle, low, high = (column[i, j] for column in estimate.shares)
        claims = estimate.standings.claims
        settled = "settled" if claims is not None and claims.above[i, j] else "not settled"
        if not np.isnan(middle):
            yield (
                f"An estimated {interval(middle, low, high).text} would prefer {ahead}, so their "
                f"order is {settled}."
            )
