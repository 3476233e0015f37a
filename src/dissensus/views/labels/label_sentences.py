"""Labels and their evaluation in plain words and small tables, for the terminal and for pages."""

from collections.abc import Iterator, Sequence

import numpy as np

from dissensus.labels.evaluation import Evaluation
from dissensus.labels.labelling import Labelling
from dissensus.wording import counted, listing, percent

Rows = tuple[Sequence[str], Sequence[Sequence[object]]]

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


def finding(labelling: Labelling) -> str:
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


def details(labelling: Labelling) -> Iterator[str]:
    split, ties, outvoted = map(np.sum, (labelling.split, labelling.tie, labelling.outvoted))
    if split:
        tied = f", {ties:,} of them tied" if ties else ""
        yield f"Raters are split on {counted(split, 'item')}{tied}."
    else:
        yield "No item has a tie, or enough ratings on both sides to show a split."
    if outvoted:
        yield (
            f"On {counted(outvoted, 'item')} the label is not the one that most raters gave; "
            "--method majority follows the count."
        )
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


def grades(labelling: Labelling) -> str:
    lowest, *_, highest = labelling.annotations.labels
    return f"Grade: {_GRADES[labelling.method]}, from 0 ({lowest}) to 1 ({highest})."


def most_split(labelling: Labelling, most: int) -> Rows:
    """The split items, those with the most raters outside their largest camp first."""
    annotations = labelling.annotations
    split = np.flatnonzero(labelling.split)
    counts = annotations.item_counts[split]
    order = np.lexsort((-counts.sum(axis=1), counts.max(axis=1) / counts.sum(axis=1)))
    rows = (
        [*labelling.described(item), *annotations.item_counts[item, ::-1].tolist()]
        for item in split[order[:most]].tolist()
    )
    return ["Item", "Label", "Grade", "Raters", *annotations.labels[::-1]], list(rows)


def path(labelling: Labelling) -> Rows:
    rows = [[f"{float(s.tau):.3g}", s.tiers, percent(s.error, 1)] for s in labelling.path]
    return ["From τ", "Tiers", "Balanced error"], rows


def errors(evaluation: Evaluation) -> Rows:
    rows = []
    for name, (training, held_out) in evaluation.methods.items():
        spread = " to ".join(percent(error) for error in held_out.quantiles([0.1, 0.9]))
        means = percent(training.mean, 1), percent(held_out.mean, 1)
        rows.append([name, *means, _gap(evaluation, name), spread])
    return ["Method", "Panel", "Held out", "Against majority", "Middle 80% of raters"], rows


def errors_legend(evaluation: Evaluation) -> Iterator[str]:
    yield BALANCED_ERROR
    yield "Against majority: points of held-out error on the same panels, ± two standard errors."
    if np.isnan(next(iter(evaluation.methods.values())).held_out.mean):
        yield "No held-out rater gave two different labels to items that the panel had rated."


def _gap(evaluation: Evaluation, name: str) -> str:
    gap, uncertainty = evaluation.against_majority(name)
    if name == "majority" or np.isnan(gap):
        return ""
    return f"{100 * gap:+.1f}" + ("" if np.isnan(uncertainty) else f" ± {200 * uncertainty:.1f}")
