"""The report of labels, and of their evaluation on held-out raters. It names no rater."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from dissensus.hints import Hinted, Option
from dissensus.labels.evaluation import Errors, Evaluation, PanelErrors
from dissensus.labels.labelling import Labelling
from dissensus.reports import plots
from dissensus.reports.cells import Amount, Cell, share
from dissensus.reports.chart import Box, Chart, Line, Panel, Scale
from dissensus.reports.document import (
    Block,
    Document,
    ForAnalyst,
    Note,
    Plot,
    Section,
    Table,
)
from dissensus.reports.palette import series_colour
from dissensus.wording import counted, listing, percent

ByMethod = Mapping[str, PanelErrors]

BALANCED_ERROR = (
    "A rater's balanced error is the share of their ratings that are contradicted, averaged over "
    "the labels that they used. Lower is better."
)
_METHODS = {
    "balanced": "allowing for how readily each rater gives each label",
    "majority": "by majority, a tie going to the higher label",
    "borda": "by a threshold on Borda scores",
    "selective": "by a threshold on strict selective tiers",
    "expert": "as the expert gave them",
}
_GRADES = {
    "balanced": "the mean rating to expect from all the raters",
    "majority": "the mean rating",
    "borda": "the share of its comparisons that an item wins",
    "selective": "the item's tier",
    "expert": "the expert's label",
}
SIDES = ("Training raters", "Held-out raters")
_SHARES = np.linspace(0, 1, 201)
_ERROR = Scale("Balanced error", percent=True, low=0)
_EDGES = np.linspace(0, 1, 21)
_MOST_LISTED = 15


def report(result: Labelling | Evaluation) -> Document:
    if isinstance(result, Evaluation):
        headline = f"{result.description}."
        return Document("Labels compared", headline, [_evaluation(result)], result.annotations)
    steps: list[list[Cell]] = [
        [Amount(f"{float(step.tau):.3g}", float(step.tau)), step.tiers, share(step.error, 1)]
        for step in result.path
    ]
    path = Table(["From τ", "Tiers", "Balanced error"], steps) if len(steps) > 1 else None
    meaning = Hinted(_grades(result), Option("csv"), " lists every item.")
    blocks: list[Block] = [
        *_details(result),
        ForAnalyst([Note(meaning)]),
        Section("The labels", [Plot("grades", lambda: _histogram(result))]),
        Section("Where raters split", [_most_split(result)], "The most evenly split items."),
        Section("The strict selective path", [path]),
        _evaluation(result.evaluation) if result.evaluation else None,
    ]
    return Document("Training labels", _finding(result), blocks, result.annotations)


def _finding(labelling: Labelling) -> str:
    labels = labelling.annotations.labels
    counts = np.bincount(labelling.level + 1, minlength=len(labels) + 1)[1:].tolist()
    given = list(zip(labels, counts, strict=True))[::-1]
    return f"Labelled {amounts(given)}, {_METHODS[labelling.method]}."


def amounts(counts: Sequence[tuple[str, int]]) -> str:
    """
    >>> amounts([("1", 2), ("0", 3)])
    "2 items as '1' and 3 as '0'"
    """
    parts = (
        f"{f'{count:,}' if place else counted(count, 'item')} as {label!r}"
        for place, (label, count) in enumerate(counts)
    )
    return listing(parts, most=len(counts))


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
        yield (
            f"On {counted(overruled, 'item')} the label goes against every rating of the item. "
            "overrules_all marks these rows; the default method gives no such label."
        )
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


def _grades(labelling: Labelling) -> str:
    lowest, *_, highest = labelling.annotations.labels
    return f"Grade: {_GRADES[labelling.method]}, from 0 ({lowest}) to 1 ({highest})."


def _most_split(labelling: Labelling) -> Table:
    """The split items, those with the most raters outside their largest camp first."""
    annotations = labelling.annotations
    split = np.flatnonzero(labelling.split)
    counts = annotations.item_counts[split]
    order = np.lexsort((-counts.sum(axis=1), counts.max(axis=1) / counts.sum(axis=1)))

    def row(item: int) -> list[Cell]:
        name, label, grade, mark = labelling.described(item)
        votes = annotations.item_counts[item, ::-1].tolist()
        return [name, label, Amount(grade, labelling.grade[item]), mark, *votes]

    rows = [row(item) for item in split[order[:_MOST_LISTED]].tolist()]
    return Table(["Item", "Label", "Grade", "Raters", *annotations.labels[::-1]], rows)


def _evaluation(evaluation: Evaluation) -> Section:
    rows: list[list[Cell]] = []
    for name, (training, held_out) in evaluation.methods.items():
        spread = Amount(" to ".join(map(percent, held_out.quantiles([0.1, 0.9]))))
        means = share(training.mean, 1), share(held_out.mean, 1)
        rows.append([name, *means, _gap(evaluation, name), spread])
    unscored = np.isnan(next(iter(evaluation.methods.values())).held_out.mean)
    nobody = "No held-out rater gave two different labels to items that the panel had rated."
    blocks: list[Block] = [
        Plot("collective_error", lambda: collective_error({"": evaluation.methods})),
        Plot("individual_error", lambda: individual_error(evaluation.methods, "labels")),
        Table(["Method", "Panel", "Held out", "Against majority", "Middle 80% of raters"], rows),
        Note(BALANCED_ERROR),
        Note("Against majority: points of held-out error, ± two standard errors."),
        Note(nobody) if unscored else None,
    ]
    lead = f"{evaluation.description}. Every threshold is chosen on the panel alone."
    return Section("Whom the labels serve", blocks, lead)


def _gap(evaluation: Evaluation, name: str) -> Cell:
    gap, uncertainty = evaluation.against_majority(name)
    if name == "majority" or np.isnan(gap):
        return None
    doubt = "" if np.isnan(uncertainty) else f" ± {200 * uncertainty:.1f}"
    return Amount(f"{100 * gap:+.1f}{doubt}", 100 * gap)


def _histogram(labelling: Labelling) -> Chart:
    """A histogram of the grades, stacked by label."""
    marks, height = [], np.zeros(len(_EDGES) - 1)
    for level, label in enumerate(labelling.annotations.labels):
        counts = np.histogram(labelling.grade[labelling.level == level], _EDGES)[0]
        marks += [
            Box(
                (_EDGES[at] + 0.003, _EDGES[at + 1] - 0.003),
                (height[at], height[at] + counts[at]),
                colour=series_colour(level),
                name=label,
            )
            for at in np.flatnonzero(counts)
        ]
        height = height + counts
    axes = Scale("Grade", low=0, high=1).axis(), Scale("Items", low=0).axis(height, [5])
    return Chart("Grades and labels", [Panel(*axes, marks, height=200)], _grades(labelling))


def collective_error(kinds: Mapping[str, ByMethod]) -> Chart | None:
    """The first paper's Figure 6. Each kind of error is a series of bars."""
    methods = next(iter(kinds.values()))
    means = {
        SIDES[side]: {kind: [e[side].mean for e in kinds[kind].values()] for kind in kinds}
        for side in _measured_sides(methods)
    }
    highest = max((np.nanmax([*bars.values()]) for bars in means.values()), default=1)
    scale = replace(_ERROR, high=highest)
    panels = [plots.bars(list(methods), bars, scale, title) for title, bars in means.items()]
    caption = "Shorter is better."
    return Chart("Mean error over raters", panels, caption, len(panels)) if panels else None


def individual_error(methods: ByMethod, source: str) -> Chart | None:
    """Figure 7: the cumulative distribution of raters' errors."""
    panels = [
        _cumulative({name: errors[side] for name, errors in methods.items()}, SIDES[side])
        for side in _measured_sides(methods)
    ]
    caption = (
        f"The share of raters for whom the {source} have at most that error. Higher is better."
    )
    return Chart("Error rater by rater", panels, caption, len(panels)) if panels else None


def _measured_sides(methods: ByMethod) -> list[int]:
    return [side for side in (0, 1) if any(np.isfinite(e[side].mean) for e in methods.values())]


def _cumulative(methods: Mapping[str, Errors], title: str) -> Panel:
    # Each error holds from the share before it up to its own, which draws steps for a few raters.
    errors = {name: np.repeat(each.quantiles(_SHARES[1:]), 2) for name, each in methods.items()}
    shares = np.repeat(_SHARES, 2)[1:-1]
    marks = [
        Line(errors[name], shares, colour=series_colour(number), name=name)
        for number, name in enumerate(errors)
    ]
    raters = Scale("Share of raters", percent=True, low=0, high=1).axis()
    return Panel(_ERROR.axis(*errors.values()), raters, marks, title)
