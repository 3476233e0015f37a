"""A ranking as JSON and as CSV."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from dissensus.data.preferences import Preferences
from dissensus.ranking.report import SelectiveReport
from dissensus.ranking.selective import SelectiveRanking
from dissensus.ranking.tiers import Ranking
from dissensus.views.ranking import estimate_data


def reading_document(preferences: Preferences) -> dict[str, object]:
    return {
        "items": len(preferences.items),
        "voters": preferences.voter_count,
        "read_as": preferences.meaning,
        "notes": preferences.notes,
    }


def ranking_document(ranking: Ranking) -> dict[str, object]:
    return {
        "method": ranking.method,
        "tiers": [sorted(tier) for tier in ranking.tiers],
        "abstention": ranking.abstention,
        "disagreement": ranking.disagreement,
    }


def document(report: SelectiveReport) -> dict[str, object]:
    path, limit = report.path, report.limit
    smith = path.cuts[0] if path.cuts else None
    return {
        **reading_document(report.preferences),
        **ranking_document(report.ranking),
        "tau": report.ranking.tau,
        "dissenters": report.ranking.dissenters,
        "order": path.order,
        "cuts": [
            {**asdict(cut), "margin": limit.margin(cut) if cut.tau <= limit.tau else None}
            for cut in path.cuts
        ],
        "path": [asdict(step) for step in path.steps],
        "spa0": _landmark(path.spa0),
        "spamin": _landmark(path.spamin),
        "spamaj": _landmark(path.spamaj),
        "condorcet_winner": path.condorcet_winner,
        "smith_set": {
            "items": sorted(path.smith_set),
            "dissenters": smith and smith.dissenters,
            "tau": smith and smith.tau,
        },
        "top": _top(report),
        "one_tier": report.collapse and asdict(report.collapse),
        "why": report.explanation and asdict(report.explanation),
        "standings": report.standings and estimate_data.exact_document(report.standings),
        "estimates": report.estimate and estimate_data.document(report.estimate),
        "estimates_withheld": report.withheld,
        "comparisons": report.ranking.comparisons,
        "overruled": _per_voter(report),
    }


def _per_voter(report: SelectiveReport) -> dict[str, int] | None:
    if report.overruled is None:
        return None
    return dict(zip(report.preferences.voters, report.overruled.tolist(), strict=True))


def _landmark(ranking: SelectiveRanking) -> dict[str, object]:
    return {"tau": ranking.tau, "tiers": [sorted(tier) for tier in ranking.tiers]}


def _top(report: SelectiveReport) -> dict[str, object] | None:
    if report.top is None:
        return None
    cut = report.top_cut
    return {
        "k": report.top,
        "items": cut and sorted(report.path.order[: cut.after]),
        "dissenters": cut and cut.dissenters,
        "tau": cut and cut.tau,
        "sizes": report.path.top_sizes,
    }


def csv_table(report: SelectiveReport) -> tuple[list[str], list[Sequence[object]]]:
    """A row per item: its tier and the split below it, then its standing and any estimates."""
    further = dict(estimate_data.csv_columns(report))
    rows = {name: (name, *cells) for name, *cells in _tier_rows(report)}
    if report.estimate and not report.ranking.cuts:
        rows = {one.item: rows[one.item] for one in report.estimate.standings}
    header = ["item", "tier", "dissenters", "tau", "margin", *further]
    return header, [
        [*row, *(cells.get(name) for cells in further.values())] for name, row in rows.items()
    ]


def _tier_rows(report: SelectiveReport) -> Iterator[tuple[str, *tuple[object, ...]]]:
    ranking = report.ranking
    splits = [(cut.dissenters, cut.tau, report.limit.margin(cut)) for cut in ranking.cuts]
    for place, (tier, split) in enumerate(
        zip(ranking.tiers, [*splits, (None,) * 3], strict=True), 1
    ):
        yield from ((name, place, *split) for name in sorted(tier))
