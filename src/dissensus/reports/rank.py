"""The report of selective tiers, with what the ballots and any estimates add to them."""

from dataclasses import replace
from itertools import compress

from dissensus.data.names import Numbered
from dissensus.hints import Hinted, Option
from dissensus.ranking.result import SelectiveResult, selective_result
from dissensus.ranking.selective import SelectivePath, SelectiveRanking, selective
from dissensus.reports import lead, panel
from dissensus.reports.cells import Cell
from dissensus.reports.document import Block, Document, ForAnalyst, ForReaders, Note, Section, Table
from dissensus.reports.path import (
    head_to_head,
    of_voters,
    price_of,
    slider,
    tau_text,
    trade_off,
    voters_cell,
)
from dissensus.reports.sides import cautioned
from dissensus.reports.standings import Wording
from dissensus.wording import counted, listing, percent

MOST_TIERS = 40
_METHOD: list[Block] = [
    "Most methods turn any set of votes into one confident list. This one puts an item above "
    "another only where few enough voters dissent, and otherwise leaves both in one tier.",
    "A comparison overrules a voter who prefers the reverse, ties the two items, or skips either. "
    "So every split would stand however the blanks were filled in. The limit holds for each "
    "comparison by itself, and different comparisons may overrule different voters.",
    "The counts are exact, and describe these voters only. They do not say what others think.",
    Note("Method: Selective Preference Aggregation, by Kadekodi, McTavish and Ustun (2025)."),
]
_ESTIMATED_METHOD: list[Block] = [
    "The order is estimated, for the population that the voters stand for. Go by the rank ranges: "
    "where two overlap, more votes could change the order.",
    "Tiers and head-to-head counts are exact, and describe these voters only. A split between "
    "tiers overrules a voter who prefers the reverse, ties the two items, or skips either.",
]


def report(given: SelectivePath | SelectiveRanking) -> Document:
    result = _completed(given)
    path, estimate, top = result.path, result.estimate, result.top or 0
    answer: list[Block] = [_tiers(result), _counts(result)]
    if not result.tiers_answer:
        answer.reverse()
    headline, opening = lead.headline(result), []
    if estimate:
        from dissensus.reports import leaderboard

        headline, opening = (
            leaderboard.qualified(headline, estimate),
            list(leaderboard.opening(estimate)),
        )
        *own, asks = lead.estimated(result, estimate)
        found = [*own, None if result.assignment else asks]
        answer = [*found, _tiers(result)] if result.listing.estimated else [_tiers(result), *found]
    method = _ESTIMATED_METHOD if result.listing.estimated else _METHOD
    blocks = [
        *lead.support(result),
        *opening,
        _finding(result) if result.tiers_answer or len(path.order) == 1 else None,
        _top(result) if result.tiers_answer else None,
        Section("Why", list(lead.why(result))),
        answer[0],
        panel.firmness(result.sensitivity, top),
        panel.next_round(result.assignment),
        *answer[1:],
        _pair_by_pair(result),
        trade_off(path, result),
        head_to_head(path, result, result.explanation),
        ForReaders(lambda: [Section("How to read this", method)]),
    ]
    kind = "Ranking in tiers" if result.listing.cuts else "Ranking"
    preferences = result.tally.preferences
    document = Document(kind, headline, blocks, preferences)
    return document if result.listing.estimated else cautioned(document, preferences)


def _completed(given: SelectivePath | SelectiveRanking) -> SelectiveResult:
    if isinstance(given, SelectiveResult):
        return given
    if isinstance(given, SelectivePath):
        return selective_result(given, estimating="none")
    return selective_result(selective(given.tally), tau=given.tau, estimating="none")


def _allowed(result: SelectiveResult) -> str:
    return of_voters(result.tally.voters(int(result.tau * result.tally.total)), result.tally)


def _finding(result: SelectiveResult) -> str:
    if len(result.tally.items) == 1:
        return "There is only one item, so there is nothing to compare."
    if len(result.tiers) == 1:
        return f"One tier: no split holds while overruling at most {_allowed(result)}."
    if not result.dissenters:
        return f"{len(result.tiers):,} tiers. Every voter agrees with every split between them."
    most = of_voters(result.dissenters, result.tally)
    return f"{len(result.tiers):,} tiers. No comparison between them overrules more than {most}."


def _top(result: SelectiveResult) -> str | None:
    path, cut, top = result.path, result.top_cut, result.top
    if top is None:
        return None
    if cut is None:
        sizes = sorted(sorted(path.top_sizes, key=lambda size: abs(size - top))[:12])
        some = "The nearest sizes" if len(sizes) < len(path.top_sizes) else "The sizes"
        others = f"{some} that exist: {listing(sizes, most=12)}."
        if not sizes:
            others = "Nor is there a top of any other size."
        return f"There is no top {top} without overruling half of the voters or more. {others}"
    names, price = (
        listing(result.listing.in_order(*path.order[:top]), most=20),
        price_of(cut, path.tally),
    )
    if cut.tau > result.limit.tau:
        return f"There is no top {top} within this τ. Setting {names} apart overrules {price}."
    return f"Top {top}: {names}. Setting the top apart overrules at most {price}."


def _one_tier_cause(result: SelectiveResult) -> str | None:
    if (collapse := result.collapse) is None:
        return None
    tied, blank = (
        f"{_share(rate)} of the answers about pairs" for rate in (collapse.tied, collapse.blank)
    )
    if collapse.cause == "disagreement":
        return "The cause is disagreement: wherever the line is drawn, too many prefer the reverse."
    if collapse.cause == "ties":
        return f"The cause is ties: {tied} prefer neither item, which supports no order."
    both = f", and {_share(collapse.tied)} are tied" if collapse.cause != "blanks" else ""
    cause = f"The cause is {collapse.cause}: {blank} are missing{both}, and could go either way."
    if result.tally.preferences.ballot in ("pairs", "assigned"):
        return cause
    advice = "If voters left out the items that they like least, add "
    return Hinted(cause, advice, Option("unranked", "last"), ".")


def _share(rate: float) -> str:
    return percent(min(max(rate, 0.001), 0.999) if 0 < rate < 1 else rate, 1)


def _withheld(result: SelectiveResult) -> str | None:
    if result.withheld is None:
        return None
    if result.withheld == "only_counts":
        return "No estimates: they need each ballot, and a folder of shards leaves only counts."
    reason = (
        "No estimates: some items have far more answers than others, so voters seem to have "
        "chosen what to leave blank."
    )
    return Hinted(reason, Option("estimate", "model"), " makes them all the same.")


def _counts(result: SelectiveResult) -> Block:
    if len(result.tally.items) == 1 or (
        result.tiers_answer and not (result.counts.differ or result.tally.preferences.about)
    ):
        return None
    if result.tiers_answer:
        return Section("The counts", lead.counts_table(result))
    basis = (
        f"Head-to-head contests set the order; where they tie or circle, {lead.count_name(result)}."
    )
    basis *= result.counts.main != "approvals"
    return Section("The ranking", lead.counts_table(result), basis)


def _tiers(result: SelectiveResult) -> Block:
    if len(result.tally.items) == 1:
        return None
    blocks: list[Block] = []
    if not result.tiers_answer:
        cause = _one_tier_cause(result)
        why = Hinted(f"{_finding(result)} {cause or ''}".strip(), *getattr(cause, "hint", ()))
        blocks = [why, _top(result), _withheld(result)]
    if result.listing.cuts != result.cuts:
        blocks.append("They count the votes as they were cast, so the estimates set the order.")
    if not result.path.cuts:
        core = result.estimate.standings.core if result.estimate else None
        estimated = core is not None and len(core.tiers) > 1
        return Section(f"Why there are no {'guaranteed ' * estimated}tiers", blocks)
    plain = _tier_table(result) if result.cuts else []
    blocks += [slider(result.path, result, plain), _winner(result), _most_overruled(result)]
    return Section(
        "The tiers", blocks, "Items in one tier are not equal: the votes do not settle their order."
    )


def _tier_table(result: SelectiveResult) -> list[Block]:
    splits: list[list[Cell]] = [
        [voters_cell(count, result.tally) for count in (cut.dissenters, result.margin(cut))]
        for cut in result.cuts
    ]
    splits.append([None, None])
    rows: list[list[Cell]] = [
        [place, tier, *split]
        for place, (tier, split) in enumerate(zip(result.listed_tiers, splits, strict=True), 1)
    ]
    by_majority = result.limit.tau == result.path.spamaj.tau
    limit = "its majority" if by_majority else f"to τ = {tau_text(result.limit.tau)}"
    most, some = "most voters who oppose, tie or skip", "many voters could change their answers"
    if result.tally.preferences.is_weighted:
        most, some = "most weight that opposes, ties or skips", "much weight could change sides"
    return [
        Table(["Tier", "Items", "Overruled", "Margin"], rows, MOST_TIERS),
        Note(f"Overruled: the {most} a pair across the split below."),
        Note(f"Margin: how {some} and it keeps {limit}."),
    ]


def _winner(result: SelectiveResult) -> str | None:
    path = result.path
    if not path.cuts:
        return None
    price = f"Saying so overrules at most {price_of(path.cuts[0], path.tally)}."
    if winner := path.condorcet_winner:
        return f"A majority prefers {winner} to each other item (a Condorcet winner). {price}"
    names = listing(result.listing.in_order(*path.smith_set))
    single = "There is no single winner" + " by a majority" * (len(result.leader.items) == 1)
    return f"{single}. A majority prefers each of {names} to all the rest (the Smith set). {price}"


def _most_overruled(result: SelectiveResult) -> Block:
    tally, counts = result.tally, result.overruled
    voters, weights = tally.preferences.voters, tally.preferences.weights
    if counts is None or not (most := counts[weights > 0].max()):
        return None
    who = ""
    if not isinstance(voters, Numbered):
        who = f": {listing(sorted(compress(voters, (weights > 0) & (counts == most))), most=3)}"
    content = of_voters(tally.voters(weights[counts == 0].sum()), tally)
    pairs = f"The tiers order {counted(result.comparisons, 'pair')}."
    return ForAnalyst(
        [f"{pairs} {content} oppose none of them; the most overruled oppose {most:,}{who}."]
    )


def _pair_by_pair(result: SelectiveResult) -> Block:
    """In the terminal a line or two, unless ranges were asked for."""
    if (standings := result.standings) is None:
        return None
    if not (len(standings.claims or ()) > result.comparisons or result.ranges):
        return None
    # The report has one shortlist, so this gives verdicts only on request and with no estimate.
    top = standings.top if result.ranges and not result.estimate else None
    words = Wording(replace(standings, order=result.listed, top=top))
    placed = int((~result.listing.set_apart).sum())
    claims = words.claims(f"each overrules at most {_allowed(result)}")
    further = bool(standings.core and len(standings.core.tiers) > len(result.tiers))
    tiers = words.core_tiers() if further else []
    blocks: list[Block]
    if result.ranges:
        blocks = [None if result.estimate else words.finding(), *words.ranks(only=placed), *tiers]
    else:
        hint = Hinted("", Option("ranges", True), " shows each item's possible ranks.")
        shared = ForReaders(lambda: [*words.ranks(only=placed), *tiers])
        blocks = [ForAnalyst([*tiers[:1], hint]), shared]
    return Section("Possible ranks", blocks, f"Pair by pair, {claims}" if claims else "")
