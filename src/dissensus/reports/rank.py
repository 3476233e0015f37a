"""The report of selective tiers, with what the ballots and any estimates add to them."""

from itertools import compress

from dissensus.data.names import Numbered
from dissensus.hints import Hinted, Option
from dissensus.ranking.result import SelectiveResult, selective_result
from dissensus.ranking.selective import SelectivePath, SelectiveRanking, selective
from dissensus.reports.cells import Cell
from dissensus.reports.document import Block, Document, ForAnalyst, ForReaders, Note, Section, Table
from dissensus.reports.path import head_to_head, of_voters, price_of, slider, tau_text, trade_off
from dissensus.reports.standings import Wording
from dissensus.wording import counted, listing, percent

MOST_TIERS = 40
_MOST_NAMED, _MOST_EXACT_ROWS = 4, 25
_METHOD: list[Block] = [
    "Most methods turn any set of votes into one confident list. This one puts an item above "
    "another only where few enough voters dissent, and otherwise leaves both in one tier.",
    "A comparison overrules a voter who prefers the reverse, ties the two items, or skips either. "
    "So every split would stand however the blanks were filled in. The limit holds for each "
    "comparison by itself, and different comparisons may overrule different voters.",
    "The counts are exact, and describe these voters only. They do not say what others think.",
    Note("Method: Selective Preference Aggregation, by Kadekodi, McTavish and Ustun (2025)."),
]


def report(given: SelectivePath | SelectiveRanking) -> Document:
    result = _completed(given)
    headline, path = _headline(result), result.path
    sections = [
        _tiers(result),
        _pair_by_pair(result),
        trade_off(path, result),
        head_to_head(path, result, result.explanation),
    ]
    if result.estimate:
        from dissensus.reports import estimates

        leading = not result.cuts
        estimated = estimates.sections(result.estimate, leading=leading, everything=result.ranges)
        sections = [*estimated, *sections] if leading else [*sections, *estimated]
        if leading:
            finding = estimates.wording(result.estimate).finding()
            headline = f"No tiers are guaranteed, so this is an estimate. {finding}"
    opening = [_finding(result), _top(result), _one_tier_cause(result), _withheld(result)]
    method = ForReaders(lambda: [Section("How to read this", _METHOD)])
    blocks = [*opening, *sections, method]
    return Document("Ranking in tiers", headline, blocks, result.tally.preferences)


def _completed(given: SelectivePath | SelectiveRanking) -> SelectiveResult:
    if isinstance(given, SelectiveResult):
        return given
    if isinstance(given, SelectivePath):
        return selective_result(given, estimating="none")
    return selective_result(selective(given.tally), tau=given.tau, estimating="none")


def leaders(tier: frozenset[str]) -> str:
    """A top tier as the subject and verb of a headline."""
    if len(tier) > _MOST_NAMED:
        return f"{len(tier):,} items lead"
    return f"{listing(sorted(tier))} {'comes first' if len(tier) == 1 else 'lead'}"


def _headline(result: SelectiveResult) -> str:
    """Who is above the shortlist's cut if the ranking makes it, or else above its first cut."""
    order = result.path.order
    if len(order) == 1:
        return f"{order[0]} is the only item."
    if not result.cuts:
        within = " within this limit" if result.path.cuts else ""
        return f"The votes support no tiers among {counted(len(order), 'item')}{within}."
    cut = result.top_cut if result.top_cut in result.cuts else result.cuts[0]
    price = f"at most {of_voters(cut.dissenters, result.tally)}" if cut.dissenters else "nobody"
    return f"{leaders(frozenset(order[: cut.after]))}, overruling {price}."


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
    names, price = listing(sorted(path.order[:top]), most=20), price_of(cut, path.tally)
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


def _tiers(result: SelectiveResult) -> Section:
    plain = _tier_table(result) if result.cuts or not result.estimate else []
    blocks = [slider(result.path, result, plain), _winner(result), _most_overruled(result)]
    lead = "Items in one tier are not equal: the votes do not settle their order."
    return Section("The tiers", blocks, lead)


def _tier_table(result: SelectiveResult) -> list[Block]:
    if not result.cuts:
        return [Table(["Tier", "Items"], [[1, sorted(result.tiers[0])]])]
    splits: list[list[Cell]] = [[cut.dissenters, result.margin(cut)] for cut in result.cuts]
    splits.append([None, None])
    rows: list[list[Cell]] = [
        [place, sorted(tier), *split]
        for place, (tier, split) in enumerate(zip(result.tiers, splits, strict=True), 1)
    ]
    by_majority = result.limit.tau == result.path.spamaj.tau
    limit = "its majority" if by_majority else f"to τ = {tau_text(result.limit.tau)}"
    return [
        Table(["Tier", "Items", "Overruled", "Margin"], rows, MOST_TIERS),
        Note("Overruled: the most voters who oppose, tie or skip a pair across the split below."),
        Note(f"Margin: how many voters could change their answers and it keeps {limit}."),
    ]


def _winner(result: SelectiveResult) -> str | None:
    path = result.path
    if not path.cuts:
        return None
    price = f"Saying so overrules at most {price_of(path.cuts[0], path.tally)}."
    if winner := path.condorcet_winner:
        return f"A majority prefers {winner} to each other item (a Condorcet winner). {price}"
    return (
        f"There is no single winner. A majority prefers each of {listing(sorted(path.smith_set))} "
        f"to all the rest (the Smith set). {price}"
    )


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
    """In the terminal a line or two, unless ranges were asked for or the tiers fail to answer."""
    if (standings := result.standings) is None:
        return None
    words = Wording(standings)
    says_more = len(standings.claims or ()) > result.comparisons
    if not (says_more or result.ranges):
        return None
    claims = words.claims(f"each overrules at most {_allowed(result)}")
    further = bool(standings.core and len(standings.core.tiers) > len(result.tiers))
    tiers = words.core_tiers() if further else []
    unanswered = result.top is not None and result.top_cut not in result.cuts
    blocks: list[Block]
    if result.ranges or (unanswered and not result.estimate):
        blocks = [
            words.finding(),
            *words.ranks(None if result.ranges else _MOST_EXACT_ROWS),
            *tiers,
        ]
    else:
        hint = Hinted("", Option("ranges", True), " shows each item's possible ranks.")
        brief = tiers[:1] if result.cuts else tiers
        blocks = [ForAnalyst([*brief, hint]), ForReaders(lambda: [*words.ranks(), *tiers])]
    return Section("Possible ranks", blocks, f"Pair by pair, {claims}" if claims else "")
