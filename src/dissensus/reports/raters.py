"""What a report of labels says of the raters. Only the analyst sees who is who."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from dissensus.hints import Hinted, Option
from dissensus.labels.labelling import Labelling
from dissensus.labels.raters.flags import FEWEST_RATINGS, Flag
from dissensus.labels.raters.groups import Attribute, Difference
from dissensus.labels.raters.result import NEAR, Rater, Raters
from dissensus.reports import plots
from dissensus.reports.cells import Amount, Cell, decimal, interval, share
from dissensus.reports.chart import Chart, Scale
from dissensus.reports.document import (
    Block,
    ForAnalyst,
    ForReaders,
    Note,
    Plot,
    Section,
    Table,
)
from dissensus.wording import counted, listing, percent

# What one rater does, and what several do.
_FLAGS: dict[Flag, tuple[str, str]] = {
    "random": ("answers at random", "answer at random"),
    "constant": ("nearly always gives one label", "nearly always give one label"),
    "inverted": ("has the labels inverted", "have the labels inverted"),
    "copying": ("gives the same answers as another", "give the same answers as another"),
}
_FEWEST_IN_A_SHARED_GROUP = 10  # raters, and as many outside it
_FEWEST_RATERS, _MOST_RATERS = 5, 15  # in a terminal
_MOST_CONFUSIONS, _MOST_DIFFERENCES = 8, 8
_BANDS = {
    "90% or more": 0.9,
    "80–90%": 0.8,
    "70–80%": 0.7,
    "60–70%": 0.6,
    "50–60%": 0.5,
    "Under 50%": 0,
}


def findings(labelling: Labelling) -> Iterator[Block]:
    """For the opening."""
    if labelling.raters is None:
        return
    yield _flagged(labelling.raters)
    if alike := sum(
        bool(each.same_as) and each.flag != "copying" for each in labelling.raters.each
    ):
        yield (
            f"{counted(alike, 'rater')} never differ from another on the items that they share. "
            "The ratings cannot tell copying from great care there."
        )
    if labelling.raters.copies and labelling.method == "truth":
        yield f"{counted(labelling.raters.copies, 'rating')} that repeat another's add no weight."
    if minority := sum(each.minority for each in labelling.raters.each):
        yield (
            f"{counted(minority, 'rater')} agree with one another where they differ from the "
            "rest. That is not carelessness, so they are not flagged."
        )
    for attribute in labelling.groups:
        found = _divided(attribute)
        yield found if _is_large(labelling, attribute) else ForAnalyst([found])


def _flagged(raters: Raters) -> str:
    counts = Counter(each.flag for each in raters.each)
    if flagged := len(raters.each) - counts[None]:
        kinds = (
            f"{counts[f]:,} {words[counts[f] > 1]}" for f, words in _FLAGS.items() if counts[f]
        )
        return f"Flagged {flagged:,} of {counted(len(raters.each), 'rater')}: {listing(kinds)}."
    if not raters.judged:
        return f"No rater can be judged: that takes {FEWEST_RATINGS} items that others rated too."
    if raters.judged == len(raters.each):
        return "No rater is flagged."
    return f"No rater is flagged, of the {raters.judged:,} with enough ratings to judge."


def sections(labelling: Labelling) -> Iterator[Section]:
    if (raters := labelling.raters) is None:
        return
    meaning = "the share of a rater's answers expected to be right"
    if labelling.value is not None:
        meaning = (
            f"the share of a rater's ratings within {percent(NEAR)} of the range from the value"
        )
    elif labelling.method != "truth":
        meaning = "how often a rater gives the label that a weighted vote favours"
    confused: list[list[Cell]] = [
        [each.truth, each.given, each.times, share(each.times / each.items)]
        for each in raters.confusions[:_MOST_CONFUSIONS]
    ]
    header = ["Likeliest label", "Rated as", "Ratings", "Share of its ratings"]
    blocks: list[Block] = [
        ForAnalyst([_table(labelling, raters)]),
        Plot("raters", lambda: _accuracies(raters)),
        ForReaders(
            lambda: ["Raters most often confuse these." * bool(confused), Table(header, confused)]
        ),
    ]
    if any(not np.isnan(each.accuracy.estimate) for each in raters.each):
        yield Section("The raters", blocks, f"Accuracy is {meaning}.")
    if labelling.groups:
        yield _groups(labelling)


def _table(labelling: Labelling, raters: Raters) -> Table:
    """The flagged first, and then those who are surest to be poor."""
    checked = (each for each in raters.each if not np.isnan(each.accuracy.estimate))
    ranked = sorted(checked, key=lambda each: (not _noted(each), each.accuracy.high, each.id))
    has_gold, measured = labelling.annotations.gold is not None, labelling.value is not None

    def row(rater: Rater) -> list[Cell]:
        gold = [Amount("{:,} of {:,}".format(*rater.gold))] if rater.gold else []
        errors = [decimal(rater.bias, 2, signed=True), decimal(rater.noise, 2)]
        confused = ", ".join(f"{each.truth} as {each.given}" for each in rater.confuses[:2])
        flag = rater.flag or ("identical" if rater.same_as else "minority" * rater.minority)
        flag += f" (with {listing(rater.same_as, most=2)})" if rater.same_as else ""
        return [
            rater.id,
            rater.ratings,
            interval(*rater.accuracy),
            *gold,
            flag,
            *(errors if measured else [confused]),
        ]

    limit = int(np.clip(sum(map(_noted, ranked)), _FEWEST_RATERS, _MOST_RATERS))
    last = ["Bias", "Noise"] if measured else ["Often rates"]
    header = ["Rater", "Ratings", "Accuracy", *["Known answers"] * has_gold, "Flag", *last]
    return Table(header, list(map(row, ranked)), limit, Option("raters_csv"))


def _noted(rater: Rater) -> bool:
    return bool(rater.flag or rater.same_as)


def _accuracies(raters: Raters) -> Chart | None:
    known = [each.accuracy.estimate for each in raters.each if each.ratings >= FEWEST_RATINGS]
    bands = Counter(
        next((name for name, low in _BANDS.items() if each >= low), "") for each in known
    )
    counts = [bands[name] for name in _BANDS]
    if not any(counts):
        return None
    panel = plots.bars(list(_BANDS), {"": counts}, Scale("Raters", low=0, high=max(5, *counts)))
    return Chart("Raters by accuracy", [panel], f"Those with {FEWEST_RATINGS} ratings or more.")


def _is_large(labelling: Labelling, attribute: Attribute) -> bool:
    """Whether two of its groups are large enough to be spoken of in public."""
    sizes = labelling.annotations.attributes[attribute.name].sizes
    return bool(np.count_nonzero(sizes >= _FEWEST_IN_A_SHARED_GROUP) > 1)


def _divided(attribute: Attribute) -> str:
    """Its figures are for the analyst, since those of two attributes might be subtracted."""
    if np.isnan(attribute.p):
        return f"Too few raters share items to compare them by {attribute.name}."
    within, between = percent(attribute.within), percent(attribute.between)
    rates = f"Two raters agree {within} of the time within a group, and {between} between groups."
    if not (attribute.divides or attribute.differences):
        return Hinted(f"These ratings show no clear difference by {attribute.name}.", rates)
    items = len(attribute.differences)
    clearly = f", clearly so on {counted(items, 'item')}" if items else ""
    return Hinted(f"Raters read items differently by {attribute.name}{clearly}.", rates)


def _groups(labelling: Labelling) -> Section:
    found = [(each.name, row) for each in labelling.groups for row in each.differences]
    found.sort(key=lambda each: each[1].p)
    texts = labelling.annotations.texts

    def opening(attribute: str, row: Difference) -> list[Cell]:
        return [
            row.item,
            attribute,
            row.group,
            f"{row.label} or {row.side}" if row.side else row.label,
        ]

    def shared() -> Iterator[Block]:
        fields = texts.fields if texts else {}
        place = {item: at for at, item in enumerate(labelling.annotations.items)}
        rows = [
            [*opening(name, row), *(column[place[row.item]] for column in fields.values())]
            for name, row in found
            if min(row.raters, row.others) >= _FEWEST_IN_A_SHARED_GROUP
        ]
        yield Table([*header, *fields], rows)
        if len(rows) < len(found):
            few = f"fewer than {_FEWEST_IN_A_SHARED_GROUP} raters"
            yield Note(f"Differences that rest on a group of {few} are withheld.")

    header = ["Item", "Attribute", "Group", "More often says"]
    counts = [
        [
            *opening(name, row),
            Amount(f"{row.gave} of {row.raters}"),
            Amount(f"{row.others_gave} of {row.others}"),
        ]
        for name, row in found
    ]
    table = Table(
        [*header, "In the group", "The others"], counts, _MOST_DIFFERENCES, Option("json")
    )
    lead = "About one in twenty of these items may be here by chance."
    return Section("Where groups differ", [ForAnalyst([table]), ForReaders(shared)], lead)
