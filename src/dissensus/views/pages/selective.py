"""The page of a selective path, or of one ranking on it."""

from collections.abc import Sequence

from dissensus.ranking.selective import Cut, SelectivePath, SelectiveRanking, selective
from dissensus.views.pages.blocks import Block, Note, Page, Section
from dissensus.views.pages.path_blocks import path_sections, slider
from dissensus.views.ranking import rank_sentences as say
from dissensus.wording import counted, listing

KIND = "Ranking in tiers"
_MOST_NAMED = 4
_METHOD: list[Block] = [
    "Most methods turn any set of votes into one confident list. This one puts an item above "
    "another only where few enough voters dissent, and otherwise leaves both in one tier.",
    "A comparison overrules a voter who prefers the reverse, ties the two items, or skips either. "
    "So every split would stand however the blanks were filled in. The limit holds for each "
    "comparison by itself, and different comparisons may overrule different voters.",
    "The counts are exact, and describe these voters only. They do not say what others think.",
    Note("Method: Selective Preference Aggregation, by Kadekodi, McTavish and Ustun (2025)."),
]


def page(result: SelectivePath | SelectiveRanking) -> Page:
    if isinstance(result, SelectivePath):
        path, ranking = result, result.spamaj
    else:
        path, ranking = selective(result.tally), result
    return Page(KIND, headline(path, ranking), [], sections(path, ranking))


def sections(
    path: SelectivePath,
    ranking: SelectiveRanking,
    remark: str | None = None,
    pair: Sequence[str] | None = None,
) -> list[Section]:
    lead = "Items in one tier are not equal: the votes do not settle their order."
    return [
        Section("The tiers", [slider(path, ranking), remark], lead),
        *path_sections(path, ranking, pair),
        Section("How to read this", _METHOD),
    ]


def headline(path: SelectivePath, ranking: SelectiveRanking, top: Cut | None = None) -> str:
    """Who is above the cut `top` if the ranking makes it, or else above its first cut."""
    if len(path.order) == 1:
        return f"{path.order[0]} is the only item."
    if not ranking.cuts:
        within = " within this limit" if path.cuts else ""
        return f"The votes support no tiers among {counted(len(path.order), 'item')}{within}."
    cut = top if top in ranking.cuts else ranking.cuts[0]
    price = f"at most {say.of_voters(cut.dissenters, path.tally)}" if cut.dissenters else "nobody"
    return f"{leaders(frozenset(path.order[: cut.after]))}, overruling {price}."


def leaders(tier: frozenset[str]) -> str:
    """A top tier as the subject and verb of a headline."""
    if len(tier) > _MOST_NAMED:
        return f"{len(tier):,} items lead"
    return f"{listing(sorted(tier))} {'comes first' if len(tier) == 1 else 'lead'}"
