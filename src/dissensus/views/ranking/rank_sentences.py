"""The findings of a selective ranking in plain words, for the terminal and for pages."""

from collections.abc import Iterator
from fractions import Fraction

from dissensus.ranking.explain import Chain, Explanation
from dissensus.ranking.report import SelectiveReport
from dissensus.ranking.tally import HeadToHead, Tally
from dissensus.wording import counted, listing, number, percent


def tau_text(tau: Fraction) -> str:
    """A spelling that gives the same τ when typed back: 0.26, but 2/7."""
    decimal = f"{float(tau):.6g}"
    return decimal if Fraction(decimal) == tau else str(tau)


def of_voters(count: float, tally: Tally) -> str:
    return f"{number(count)} of {counted(tally.voters(tally.total), 'voter')}"


def finding(report: SelectiveReport) -> str:
    ranking, tally = report.ranking, report.path.tally
    if len(tally.items) == 1:
        return "There is only one item, so there is nothing to compare."
    if len(ranking.tiers) == 1:
        allowed = of_voters(tally.voters(int(ranking.tau * tally.total)), tally)
        return f"One tier: no split holds while overruling at most {allowed}."
    if not ranking.dissenters:
        return f"{len(ranking.tiers):,} tiers. Every voter agrees with every split between them."
    most = of_voters(ranking.dissenters, tally)
    return f"{len(ranking.tiers):,} tiers. No comparison between them overrules more than {most}."


def one_tier_cause(report: SelectiveReport) -> str | None:
    if (collapse := report.collapse) is None:
        return None
    tied, blank = (
        f"{_share(rate)} of the answers about pairs" for rate in (collapse.tied, collapse.blank)
    )
    if collapse.cause == "disagreement":
        return "The cause is disagreement: wherever the line is drawn, too many prefer the reverse."
    if collapse.cause == "ties":
        return f"The cause is ties: {tied} prefer neither item, which supports no order."
    both = f", and {_share(collapse.tied)} are tied" if collapse.cause != "blanks" else ""
    advice = "" if report.preferences.kind == "pairs" else _UNRANKED_ADVICE
    missing = f"{blank} are missing{both}, and could go either way"
    return f"The cause is {collapse.cause}: {missing}.{advice}"


_UNRANKED_ADVICE = " If voters left out the items that they like least, add --unranked last."


def _share(rate: float) -> str:
    return percent(min(max(rate, 0.001), 0.999) if 0 < rate < 1 else rate, 1)


def winner(report: SelectiveReport) -> str | None:
    path = report.path
    if not path.cuts:
        return None
    cut = path.cuts[0]
    price = f"at most {of_voters(cut.dissenters, path.tally)} (τ = {tau_text(cut.tau)})"
    if path.condorcet_winner is not None:
        return (
            f"A majority prefers {path.condorcet_winner} to each other item (a Condorcet winner). "
            f"Saying so overrules {price}."
        )
    return (
        f"There is no single winner. A majority prefers each of {listing(sorted(path.smith_set))} "
        f"to all the rest (the Smith set). Saying so overrules {price}."
    )


def top(report: SelectiveReport) -> str | None:
    path, cut = report.path, report.top_cut
    if report.top is None:
        return None
    if cut is None:
        sizes = sorted(sorted(path.top_sizes, key=lambda size: abs(size - (report.top or 0)))[:12])
        some = "The nearest sizes" if len(sizes) < len(path.top_sizes) else "The sizes"
        others = f"{some} that exist: {listing(sizes, most=12)}."
        if not sizes:
            others = "Nor is there a top of any other size."
        return (
            f"There is no top {report.top} without overruling half of the voters or more. {others}"
        )
    names = listing(sorted(path.order[: cut.after]), most=20)
    price = f"{of_voters(cut.dissenters, path.tally)} (τ = {tau_text(cut.tau)})"
    if cut.tau > report.limit.tau:
        return (
            f"There is no top {cut.after} within this τ. Setting {names} apart overrules {price}."
        )
    return f"Top {cut.after}: {names}. Setting the top apart overrules at most {price}."


def head_to_head(counts: HeadToHead) -> str:
    parts = [
        f"{number(counts.prefer_first)} for {counts.first}",
        f"{number(counts.prefer_second)} for {counts.second}",
        *([f"{number(counts.tied)} tied"] if counts.tied else []),
        *([f"{number(counts.blank)} blank"] if counts.blank else []),
    ]
    return ", ".join(parts)


def explanation(why: Explanation, tally: Tally) -> Iterator[str]:
    first, second = why.counts.first, why.counts.second
    yield f"Head to head: {head_to_head(why.counts)}."
    if why.share_a_tier:
        yield f"They share a tier when at most {of_voters(why.allowed, tally)} may be overruled."
        yield from _blocked(why.blocks_first)
        yield from _blocked(why.blocks_second)
    if why.parting is None:
        yield "No split between them overrules fewer than half of the voters."
    else:
        lower = second if why.higher == first else first
        price = f"{of_voters(why.parting.dissenters, tally)} (τ = {tau_text(why.parting.tau)})"
        verb = "goes" if why.share_a_tier else "is"
        yield f"{why.higher} {verb} in a tier above {lower} once {price} may be overruled."


def _blocked(chain: Chain) -> Iterator[str]:
    def price(link: HeadToHead) -> str:
        dissenters = number(link.prefer_second + link.tied + link.blank)
        return f"would overrule {dissenters} ({head_to_head(link)})."

    first, last = chain[0].first, chain[-1].second
    if len(chain) == 1:
        yield f"Putting {first} above {last} {price(chain[0])}"
        return
    yield f"Putting {first} in a tier above {last} would split one of these contested pairs:"
    for link in chain:
        yield f"• {link.first} above {link.second} {price(link)}"
