"""Which end of the numbers is better. A wrong one inverts a ranking, so it is never guessed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

import numpy as np
import polars as pl

from dissensus.data.answers import Floats, Positions, ScoreGrid
from dissensus.data.names import MEASURED, Numbered, key
from dissensus.hints import Answer, Option, Shareable
from dissensus.interpretation import Direction
from dissensus.readers.options import Values
from dissensus.readers.preferences.rankings import Scores, are_rankings, form_rankings
from dissensus.readers.preferences.values import Cells
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import content_of
from dissensus.readers.tables.scales import better_end
from dissensus.readers.tables.table import Table, plain, words
from dissensus.wording import counted, listing

COLUMN_MEANINGS: dict[str, Values] = {
    **dict.fromkeys(("rank", "ranks", "ranking", "rankings"), "ranks"),
    **dict.fromkeys(("rating", "ratings", "score", "scores"), "ratings"),
}
_IS = r" ?(=|is|being|for|means) ?(the |your )?"
_POINTS = re.compile(
    r"\b(scores?|scored|ratings?|rate|points|stars)\b"
    r"|\b(punt[oiuú]\w*|punten|punkte?|pont[ou]\w*|bewert\w+|notez|valor[ae]|califi\w+)\b"
    rf"|\b([2-9]|\d\d){_IS}(best|most|top|highest|favou?rite)|\b1{_IS}(worst|least|lowest)"
)
_BETTER = r"(?:[ _]?(?:is|=|are|the|means))?[ _]?(?:better|best|good)"
_WORSE = r"(?:[ _]?(?:is|=|are|the|means))?[ _]?(?:worse|worst|bad)"
_LOW, _HIGH = r"(?:low|lower|less|smaller|fewer)", r"(?:high|higher|more|larger|greater|bigger)"
_SAYS: dict[Direction, re.Pattern[str]] = {
    "lower": re.compile(rf"[↓⬇▼⇓🔻]|downarrow|(?<![a-z])(?:{_LOW}{_BETTER}|{_HIGH}{_WORSE})"),
    "higher": re.compile(rf"[↑⬆▲⇑🔺]|uparrow|(?<![a-z])(?:{_HIGH}{_BETTER}|{_LOW}{_WORSE})"),
}
_ANCHOR = re.compile(r"\b\d{1,2} ?= ?[a-z]+(?: (?!to\b|and\b)[a-z]+)*")  # as in "9 = very poor"
_SAYS_SOMETHING = re.compile(
    r"[(\[].*(better|best|besser|mieux|meilleur|mejor|melhor|beter|bättre|好|良)"
)
_USUALLY_LOWER = frozenset(
    "error errors err loss latency perplexity ppl wer cer mae mse rmse mape smape nll bpb bpc ece "  # noqa: SIM905
    "brier fid lpips eer fpr cost costs price time runtime duration seconds ms delay toxicity "
    "hallucination hallucinations failures penalty regret distance risk logloss".split()
)
_UNITS_OF_TIME = frozenset({"ns", "us", "μs", "s", "sec", "secs", "min", "minutes", "h", "hours"})
_MOST_NAMES = 5_000  # more voters than this are people, not measures
_FEW_VOTERS = 50


def stated_direction(title: str) -> Direction | None:
    """
    >>> stated_direction("WER (lower is better)"), stated_direction("BLEU ↑"), stated_direction("a")
    ('lower', 'higher', None)
    """
    found = [end for end, pattern in _SAYS.items() if pattern.search(plain(title))]
    if not found and "=" in title:
        return better_end(_ANCHOR.findall(plain(title)))
    return found[0] if len(found) == 1 else None


def is_usually_lower(title: str) -> bool:
    """By its name; or it may be, since it says what is better in words that we do not know."""
    return not _USUALLY_LOWER.isdisjoint(words(title)) or bool(_SAYS_SOMETHING.search(plain(title)))


def _is_a_cost(measure: str) -> bool:
    return plain(measure) in _UNITS_OF_TIME or is_usually_lower(measure)


def measures_of(table: Table, among: Iterable[int], voter: Positions) -> dict[int, str]:
    """What a column such as `metric` says that each benchmark's numbers are."""
    for column in among:
        if names_a_measure(table.header[column]) and content_of(table, column) == "text":
            named = pl.DataFrame({"voter": voter, "measure": table.text(column)})
            return dict(named.drop_nulls().unique().sort("measure").iter_rows())
    return {}


def names_a_measure(title: str) -> bool:
    return not {"metric", "metrics", "measure", "unit", "units"}.isdisjoint(words(title))


def own_directions(reading: Reading, voters: Sequence[str]) -> dict[int, tuple[Direction, str]]:
    """The voters for whom an option or their own header says which end is better, and which."""
    found: dict[int, tuple[Direction, str]] = {}
    if isinstance(voters, Numbered):
        return found
    if len(voters) <= _MOST_NAMES:
        said = ((voter, stated_direction(name)) for voter, name in enumerate(voters))
        found = {voter: (end, "its header says so") for voter, end in said if end}
    for end in _SAYS:
        if getattr(reading.options, end):
            named = (voter for voter, name in enumerate(voters) if reading.named(end, name))
            found |= dict.fromkeys(named, (end, "as was given"))
    return found


def common_direction(
    table: Table, reading: Reading, cells: Cells, given: Scores, title: str
) -> tuple[Values, str] | None:
    """Whether the cells are ranks, ratings or labels, and the evidence; `None` if there is none."""
    options = reading.options
    reading.applies("values")
    if cells.meaning:
        order = "the order that was given" if options.order else "a well-known scale"
        return "labels", f"The answers are words, ranked by {order}."
    if options.values:
        return options.values, f"The numbers are {options.values}, as was given."
    if cells.are_places:
        return "ranks", "The numbers are ranks, because they are written as places."
    stem = PurePath(table.name).name.lower().split(".")[0]
    ending = re.search(r"(?:^|[\W_])(rankings|ratings)$", stem)
    by_name, by_title = ending and COLUMN_MEANINGS[ending[1]], COLUMN_MEANINGS.get(key(title))
    if by_name and by_title and by_name != by_title and key(title) not in table.roles:
        ask_direction(reading, f"The file's name contradicts its column {title!r}.")
    if by_title:
        return by_title, f"The numbers are {by_title}, because their column is called {title!r}."
    if by_name:
        return by_name, f"The numbers are {by_name}, because of how the file's name ends."
    if not _may_be_points(table, stem, title) and _look_like_ranks(given, title):
        return "ranks", "The numbers are ranks, because each voter's are the places 1, 2, 3 and on."
    if options.lower:
        return "ratings", "The numbers are ratings, since only some were named as lower-is-better."
    return None


def ask_direction(reading: Reading, cause: str) -> None:
    reading.doubt(
        f"{cause} Which is better?",
        Answer("Higher is better", (Option("values", "ratings"),)),
        Answer("Lower is better", (Option("values", "ranks"),)),
    )


def _may_be_points(table: Table, *titles: str) -> bool:
    """Points that are handed out as 3, 2, 1 look just like ranks, and mean the reverse."""
    around = [*titles, table.format, *table.preamble, *table.header[:200]]
    return bool(_POINTS.search(plain(" | ".join(around)).replace("_", " ")))


def _look_like_ranks(given: Scores, title: str) -> bool:
    """Where the question says "rank", a few who skipped a place do not undo the evidence."""
    if are_rankings(given):
        return True
    if not isinstance(given, ScoreGrid) or {"rank", "ranking"}.isdisjoint(words(title)):
        return False
    sample = given.scores[:200]
    tidy = sum(form_rankings(np.zeros(len(row), np.int64), row) for row in sample)
    return bool(tidy >= max(8, 0.8 * len(sample)) and np.nanmax(given.scores) <= sample.shape[1])


def doubt_directions(
    reading: Reading,
    given: Scores,
    voters: Sequence[str],
    signs: Floats,
    settled: Mapping[int, object],
    item_title: str,
    measures: Mapping[int, str],
) -> None:
    """Ask about voters whose name, measure or numbers say that their higher is worse."""
    if isinstance(voters, Numbered) or len(voters) > _MOST_NAMES:
        return
    named = [
        voter
        for voter, name in enumerate(voters)
        if signs[voter] > 0 and voter not in settled
        if is_usually_lower(name) or _is_a_cost(measures.get(voter, ""))
    ]
    if suspects := [voters[voter] for voter in named if not reading.kept(voters[voter])]:
        by = "measure" if named[0] in measures else "name"
        _ask(reading, suspects, "lower", f"By the {by}, lower may be better in {{}}.")
    if isinstance(given, ScoreGrid) and 3 <= len(voters) <= _FEW_VOTERS:
        scores = given.scores * signs[:, None]
        scores[named] *= -1
        measured = not MEASURED.isdisjoint(words(item_title))
        if not measured and are_rankings(given):  # places cannot be mistaken, so it is dissent
            return
        camps = _contrary(scores, measured or bool(np.nansum(given.scores % 0.5)), several=measured)
        known = {*settled, *named}
        doubted = [[voter for voter in camp if voter not in known] for camp in camps]
        if len(camps) > 1 and any(known.issuperset(camp) for camp in camps):
            return
        doubted = [[v for v in camp if not reading.kept(voters[v])] for camp in doubted]
        if doubted and all(doubted):
            end: Direction = "lower" if signs[doubted[0][0]] > 0 else "higher"
            names = [[voters[voter] for voter in camp] for camp in doubted]
            _ask(
                reading, names[0], end, "The numbers of {} run against all the others.", *names[1:]
            )


def _ask(
    reading: Reading, names: list[str], likelier: Direction, text: str, rivals: Sequence[str] = ()
) -> None:
    """`rivals` are as many as `names`, and may be the ones that are turned."""
    other = "higher" if likelier == "lower" else "lower"
    ways = [(likelier, names), *[(likelier, [*rivals])] * bool(rivals), (other, names)]
    reading.doubt(
        f"{text.format(listing(map(repr, names)))} Which is better there?",
        *(
            Answer(f"{e.capitalize()} is better in {listing(map(repr, them))}", (Option(e, them),))
            for e, them in ways
        ),
    )


def _contrary(scores: Floats, measured: bool, *, several: bool) -> list[list[int]]:
    """The smaller camp whose order is nearly the reverse of the other's; both, if they are equal.

    People do disagree, so it takes more items and closer agreement than among measurements, and
    only measurements are doubted `several` at a time.
    """
    scores = scores[:, ~np.isnan(scores).any(axis=0)][:, :300]
    if scores.shape[1] < (4 if measured else 6) or len(scores) < (3 if measured else 4):
        return []
    places = np.sign(scores[:, :, None] - scores[:, None, :]).sum(axis=2)
    places /= np.linalg.norm(places, axis=1, keepdims=True).clip(min=1e-9)
    spearman = places @ places.T
    camp = spearman[np.argmin(spearman.sum(axis=1))] > 0
    few, many = sorted((np.flatnonzero(camp), np.flatnonzero(~camp)), key=len)
    if not len(few) or (len(few) > 1 and not several):
        return []
    np.fill_diagonal(spearman, np.nan)
    against, among = spearman[np.ix_(few, many)], np.nanmean(spearman[np.ix_(many, many)])
    strength = 0.8 if not measured else 0.7 if scores.shape[1] < 10 else 0.5
    if against.max() >= 0 or min(among, -against.mean()) < strength:
        return []
    return sorted([few.tolist(), many.tolist()])[::-1] if len(few) == len(many) else [few.tolist()]


def turned_note(voters: Sequence[str], turned: Sequence[int], end: Direction) -> str:
    """Voters are named only to the analyst."""
    names = listing((repr(voters[voter]) for voter in turned), most=12)
    return Shareable(f"For {counted(len(turned), 'voter')}, {end} is better.", f"That is {names}.")
