"""Standings as JSON and as CSV, under the same names for items and for statements."""

from collections.abc import Iterator
from dataclasses import asdict

from dissensus.ranking.claims import Claims
from dissensus.ranking.standings import Standing, Standings

_MOST_CLAIMS_LISTED = 50_000


def standing_document(standing: Standing) -> dict[str, object]:
    return {
        "rank": {"low": standing.low, "high": standing.high},
        "shortlist": standing.shortlist,
        "undecided_because": standing.reason,
        "chance": standing.chance,
    }


def pairs_document(standings: Standings) -> dict[str, object]:
    claims, core = standings.claims, standings.core
    return {
        "claims": None if claims is None else _claims(claims),
        "core": core
        and {
            "tiers": [sorted(tier) for tier in core.tiers],
            "stragglers": [asdict(straggler) for straggler in core.stragglers],
        },
    }


def estimated_document(standings: Standings) -> dict[str, object]:
    return {
        "confidence": standings.confidence,
        "top": standings.top,
        "all_verdicts_hold": standings.all_verdicts_hold,
        **pairs_document(standings),
        "ask_next": [asdict(ask) for ask in standings.asks],
        "votes_needed": standings.votes_needed,
    }


def _claims(claims: Claims) -> dict[str, object]:
    listed = sorted(claims.items) if len(claims) <= _MOST_CLAIMS_LISTED else None
    return {
        "count": len(claims),
        "share": claims.share,
        "cycles": [sorted(cycle) for cycle in claims.cycles],
        "above": listed and {item: below for item in listed if (below := claims.below(item))},
    }


def csv_columns(standings: Standings) -> Iterator[tuple[str, dict[str, object]]]:
    """Each column's title, and its cells by item."""
    listed = list(standings)
    attributes = {"rank_low": "low", "rank_high": "high"}
    if standings.top is not None:
        attributes |= {"shortlist": "shortlist", "undecided_because": "reason"}
    if standings.chance is not None:
        attributes["chance"] = "chance"
    for title, attribute in attributes.items():
        yield title, {one.item: getattr(one, attribute) for one in listed}
    if standings.core is not None:
        spans = standings.core.spans()
        yield "core_tier_first", {item: first for item, (first, _) in spans.items()}
        yield "core_tier_last", {item: last for item, (_, last) in spans.items()}
    for attribute in ("votes", "against", "group"):
        cells = {ask.item: getattr(ask, attribute) for ask in reversed(standings.asks)}
        if any(cells.values()):
            yield f"ask_{attribute}", cells
