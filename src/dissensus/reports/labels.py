"""The report of labels: what they are, how sure, and where raters split."""

from collections.abc import Iterator, Sequence

import numpy as np

from dissensus.data.annotations import MAX_LABELS, UNLABELLED, Annotations
from dissensus.data.answers import Floats, Positions
from dissensus.hints import Hinted, Option
from dissensus.labels.ask_next import PRECISE, SURE
from dissensus.labels.evaluation import Evaluation
from dissensus.labels.labelling import Labelling
from dissensus.reports import raters
from dissensus.reports.cells import Amount, Cell, share
from dissensus.reports.chart import Box, Chart, Panel, Scale
from dissensus.reports.document import (
    Block,
    Document,
    ForAnalyst,
    ForReaders,
    Note,
    Plot,
    Section,
    Sheet,
    Table,
)
from dissensus.reports.label_errors import evaluation_section, verdict
from dissensus.reports.palette import series_colour
from dissensus.wording import counted, listing, number, percent

_METHODS = {
    "balanced": "allowing for how readily each rater gives each label",
    "truth": "weighing each rater by their record",
    "majority": "by majority, a tie going to the higher label",
    "borda": "by a threshold on Borda scores",
    "selective": "by a threshold on strict selective tiers",
    "expert": "as the expert gave them",
}
_QUESTIONS = {
    "balanced": "which labels serve all the raters best, where people may fairly differ?",
    "truth": "what is each item's one right answer?",
    "majority": "what did most raters say?",
    "borda": "which items does each rater put above their others?",
    "selective": "which order of the items do few raters dissent from?",
    "expert": "what did the expert say?",
}
_GRADES = {
    "balanced": "the mean rating to expect from all the raters",
    "truth": "the right answer's expected place",
    "majority": "the mean rating",
    "borda": "the share of its comparisons that an item wins",
    "selective": "the item's tier",
    "expert": "the expert's label",
}
_EDGES = np.linspace(0, 1, 21)
_MOST_LISTED, _MOST_ASKED = 15, 5  # in a terminal
_MOST_ON_A_PAGE, _MOST_ASKED_ON_A_PAGE = 10_000, 15
_MOST_NAMED = 6  # labels, in a sentence or as columns
_MOST_COLOURS = 8


def report(result: Labelling | Evaluation) -> Document:
    if isinstance(result, Evaluation):
        blocks: list[Block] = [evaluation_section(result)]
        return Document("Labels compared", verdict(result), blocks, result.annotations)
    steps: list[list[Cell]] = [
        [Amount(f"{float(step.tau):.3g}", float(step.tau)), step.tiers, share(step.error, 1)]
        for step in result.path
    ]
    path = Table(["From τ", "Tiers", "Balanced error"], steps) if len(steps) > 1 else None
    evaluation, items = result.evaluation, np.arange(len(result.level))
    everything = Sheet("All items", lambda: _items_table(result, items, texts=True))
    blocks = [
        *_sureness(result),
        *_details(result),
        verdict(evaluation, result.method) if evaluation else None,
        *raters.findings(result),
        _question(result),
        ForAnalyst([Note(Hinted(_figure(result), Option("csv"), " lists every item."))]),
        Section(
            "The labels",
            [
                Plot("grades", lambda: _histogram(result)),
                _classes(result),
                ForReaders(lambda: [everything]),
            ],
        ),
        _split_section(result),
        _ask_section(result),
        *raters.sections(result),
        Section("The strict selective path", [path]),
        evaluation_section(evaluation) if evaluation else None,
    ]
    return Document("Training labels", _finding(result), blocks, result.annotations)


def _given(labelling: Labelling) -> list[tuple[str, int]]:
    """Each label with its number of items: down the scale, or the commonest class first."""
    annotations = labelling.annotations
    counts = np.bincount(labelling.level + 1, minlength=len(annotations.labels) + 1)[1:].tolist()
    given = [(annotations.labels[level], counts[level]) for level in annotations.listed]
    return given if annotations.ordered else sorted(given, key=lambda each: -each[1])


def _finding(labelling: Labelling) -> str:
    if labelling.value is not None:
        values = labelling.value[~np.isnan(labelling.value)]
        how = "allowing for each rater's bias and noise"
        how = how if labelling.method == "truth" else "by the plain mean"
        return (
            f"Gave {counted(len(values), 'item')} values from {number(values.min())} to "
            f"{number(values.max())}, {how}."
        )
    if labelling.annotations.ordered:
        return f"Labelled {amounts(_given(labelling), MAX_LABELS)}, {_METHODS[labelling.method]}."
    how = _METHODS[labelling.method].replace("higher", "commoner")
    given = [(label, count) for label, count in _given(labelling) if count]
    return f"Labelled {amounts(given)}, {how}."


def amounts(counts: Sequence[tuple[str, int]], most: int = _MOST_NAMED) -> str:
    """
    >>> amounts([("1", 2), ("0", 3)])
    "2 items as '1' and 3 as '0'"
    >>> amounts([("a", 5), ("b", 3), ("c", 1), ("d", 0)], most=2)
    "5 items as 'a' and 4 as 2 other classes"
    """
    named = counts if len(counts) <= most else counts[: max(most // 2, 1)]
    parts = [
        f"{f'{count:,}' if place else counted(count, 'item')} as {label!r}"
        for place, (label, count) in enumerate(named)
    ]
    if rest := [count for _, count in counts[len(named) :] if count]:
        parts.append(f"{sum(rest):,} as {counted(len(rest), 'other class', 'other classes')}")
    return listing(parts, most=len(parts))


def _question(labelling: Labelling) -> str:
    annotations = labelling.annotations
    if annotations.continuous and labelling.method == "majority":
        return "Question answered: what did raters say on average?"
    answered = f"Question answered: {_QUESTIONS[labelling.method]}"
    if labelling.method == "balanced":
        return Hinted(answered, "For one right answer, add ", Option("method", "truth"), ".")
    if labelling.method == "truth" and annotations.ordered and not annotations.continuous:
        return Hinted(answered, "For opinions, use ", Option("method", "balanced"), ".")
    return answered


def _sureness(labelling: Labelling) -> Iterator[str]:
    annotations = labelling.annotations
    known = 0 if annotations.gold is None else int(np.sum(annotations.gold != UNLABELLED))
    if labelling.method != "truth":
        yield (
            f"This method uses the {counted(known, 'known answer')} only to score the raters."
            * bool(known)
        )
        return
    yield f"{counted(known, 'known answer')} anchor{'s' * (known == 1)} the fit." * bool(known)
    if (check := labelling.gold) and check.items:
        yield f"A fit without them gets {check.right:,} of {check.items:,} right."
    if annotations.item_sizes.max() < 2 and not known:
        yield "No item has two ratings, so nothing shows how often the raters are right."
        return
    sure = f"at least {percent(SURE)} likely to be right"
    if annotations.continuous:
        sure = f"known to within ±{PRECISE * np.ptp(annotations.continuous.edges):.3g}"
    settled, items = int(labelling.settled.sum()), counted(len(labelling.level), "item")
    yield f"Of {items}, {settled:,} need{'s' * (settled == 1)} no more ratings, being {sure}."
    if labelling.probabilities is not None:
        expected = percent(np.nanmean(labelling.probability))
        unseen = "It cannot see a mistake that most raters share."
        yield f"The model expects {expected} of the labels to be right. {unseen}"


def _details(labelling: Labelling) -> Iterator[str]:
    split, ties, outvoted = map(np.sum, (labelling.split, labelling.tie, labelling.outvoted))
    if split:
        tied = f", {ties:,} of them tied" if ties else ""
        yield f"Raters are split on {counted(split, 'item')}{tied}."
    else:
        yield "No item has a tie, or enough ratings on both sides to show a split."
    if outvoted:
        unusual = f"On {counted(outvoted, 'item')} the label is not the one that most raters gave."
        yield Hinted(unusual, Option("method", "majority"), " follows the count.")
    if overruled := int(labelling.overrules_all.sum()):
        against = f"On {counted(overruled, 'item')} the label goes against every rating of it."
        yield Hinted(against, "The column overrules_all marks them.")
    if labelling.text_weight is not None:
        if labelling.text_weight:
            yield "The texts predict the ratings of other items, so they weigh in too."
        else:
            yield "The texts do not predict the ratings, so they were given no weight."
    if labelling.tau is not None:
        tiers = next(step.tiers for step in labelling.path if step.tau == labelling.tau)
        yield (
            f"τ = {float(labelling.tau):.3g} serves these raters best, with "
            f"{counted(tiers, 'tier')}. Here τ is a share of the raters who tell two items apart."
        )
        if tiers == 1:
            yield "With one tier, the labels say nothing about the items."
    if not labelling.converged:
        yield "The rater model had not settled when it was stopped, so grades are approximate."


def _figure(labelling: Labelling) -> str:
    """What the figure beside each label means."""
    annotations = labelling.annotations
    if annotations.continuous:
        low, high = map(number, annotations.continuous.edges[[0, -1]])
        return f"Grade: the value's place from 0 ({low}) to 1 ({high})."
    if labelling.probabilities is not None:
        return "Probability: that the label is the right one."
    if not annotations.ordered:
        return "Classes have no order, and so no grade."
    lowest, *_, highest = annotations.labels
    return f"Grade: {_GRADES[labelling.method]}, from 0 ({lowest}) to 1 ({highest})."


def _classes(labelling: Labelling) -> Block:
    """Where the headline cannot name them all."""
    given = _given(labelling)
    if labelling.annotations.ordered or len(given) <= _MOST_NAMED:
        return None
    return ForReaders(lambda: [Table(["Class", "Items"], given)])


def _split_section(labelling: Labelling) -> Section:
    """Those with the most raters outside their largest camp come first."""
    annotations, split = labelling.annotations, np.flatnonzero(labelling.split)
    sizes = annotations.item_sizes[split]
    split = split[np.lexsort((-sizes, annotations.item_counts.max(axis=1)[split] / sizes))]

    def listed(most: int, *, texts: bool) -> list[Block]:
        rest = Hinted(f"… and {len(split) - most:,} more.", Option("csv"), " marks them all.")
        table = _items_table(labelling, split[:most], texts=texts)
        return [table._replace(main=True), Note(rest) if len(split) > most else None]

    blocks: list[Block] = [
        ForAnalyst(listed(_MOST_LISTED, texts=False)),
        ForReaders(lambda: listed(_MOST_ON_A_PAGE, texts=True)),
    ]
    return Section("Where raters split", blocks, "The most evenly split items come first.")


def _ask_section(labelling: Labelling) -> Section:
    order = labelling.ask_next
    everything = Hinted("", Option("ask_next_csv"), " writes the whole list.")
    blocks: list[Block] = [
        ForAnalyst([_items_table(labelling, order[:_MOST_ASKED], texts=False)]),
        ForAnalyst([Note(everything)] * (len(order) > _MOST_ASKED)),
        ForReaders(lambda: [_items_table(labelling, order[:_MOST_ASKED_ON_A_PAGE], texts=True)]),
    ]
    lead = f"Of the {counted(len(order), 'item')} still in doubt, these would gain most."
    return Section("Label next", blocks, lead)


def _items_table(labelling: Labelling, items: Positions, *, texts: bool) -> Table:
    annotations = labelling.annotations
    fields = annotations.texts.fields if texts and annotations.texts else {}
    figures = {"Probability": labelling.probability} if labelling.probabilities is not None else {}
    figures = figures or ({"Grade": labelling.grade} if annotations.ordered else {})
    titles, ratings = _ratings(annotations, items)
    rows: list[list[Cell]] = []
    for item, given in zip(items.tolist(), ratings, strict=True):
        name, label, figure, mark = labelling.described(item)
        amount = [Amount(figure, column[item], 2) for column in figures.values()]
        rows.append([name, label, *amount, mark, *given, *(each[item] for each in fields.values())])
    answer = "Value" if annotations.continuous else "Label"
    return Table(["Item", answer, *figures, "Raters", *titles, *fields], rows)


def _ratings(annotations: Annotations, items: Positions) -> tuple[list[str], list[list[Cell]]]:
    """What some items' raters said: a column per label, or one for all where there are many."""
    counts, labels = annotations.item_counts[items], annotations.labels
    if len(labels) <= _MOST_NAMED:
        titles = [labels[level] for level in annotations.listed]
        return titles, counts[:, annotations.listed].tolist()

    def tally(row: Positions) -> list[Cell]:
        given = sorted(np.flatnonzero(row), key=lambda level: -row[level])
        return [listing(f"{labels[level]} ×{row[level]}" for level in given)]

    return ["Ratings"], list(map(tally, counts))


def _histogram(labelling: Labelling) -> Chart | None:
    """A histogram of the probabilities or the grades, stacked by label."""
    annotations, sure = labelling.annotations, labelling.probabilities is not None
    if not (sure or annotations.ordered):
        return None
    figure: Floats = labelling.probability if sure else labelling.grade
    series = {label: labelling.level == level for level, label in enumerate(annotations.labels)}
    if len(series) > _MOST_COLOURS and not annotations.ordered:
        series = {"": labelling.level != UNLABELLED}
    marks, height = [], np.zeros(len(_EDGES) - 1)
    for colour, (label, chosen) in enumerate(series.items()):
        counts = np.histogram(figure[chosen], _EDGES)[0]
        marks += [
            Box(
                (_EDGES[at] + 0.003, _EDGES[at + 1] - 0.003),
                (height[at], height[at] + counts[at]),
                colour=series_colour(colour),
                name=label,
            )
            for at in np.flatnonzero(counts)
        ]
        height = height + counts
    across = Scale("Probability" if sure else "Grade", low=0, high=1)
    panel = Panel(across.axis(), Scale("Items", low=0).axis(height, [5]), marks, height=200)
    return Chart(
        "How sure the labels are" if sure else "Grades and labels", [panel], _figure(labelling)
    )
