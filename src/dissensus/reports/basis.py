"""What a table of estimates rests on, for a caption that is read without the report."""

from collections.abc import Iterator

from dissensus.ranking.estimates.result import Estimate
from dissensus.wording import counted, listing, number

_NEARLY_ALL = 0.99


def basis(estimate: Estimate) -> Iterator[str]:
    if estimate.in_pairs and estimate.rating:
        votes = counted(estimate.votes.sum() / 2, "vote")
        judges = (
            listing(
                f"{counted(one.verdicts, 'verdict')} of the machine judge {one.name}"
                for one in estimate.judges
            )
            if estimate.judges
            else ""
        )
        source = f"{votes} by people, helped by {judges}" if judges else votes
        yield f"Ratings are Bradley-Terry strengths on the Elo scale, from {source}."
    if uneven := uneven_means(estimate):
        yield uneven


def uneven_means(estimate: Estimate) -> str | None:
    """An item that skipped the hard examples has the higher mean for it."""
    standings, votes = estimate.standings, estimate.votes
    if estimate.mean_score is None:
        return None
    fewer = [
        f"{standings.items[at]} ({number(votes[at])})"
        for at in standings.order
        if votes[at] < _NEARLY_ALL * votes.max()
    ]
    if not fewer:
        return None
    return (
        f"The means are not all over the same examples: {listing(fewer, most=5)} "
        f"{'has' if len(fewer) == 1 else 'have'} fewer than {number(votes.max())}. "
        "The ranks allow for that, and the means do not."
    )
