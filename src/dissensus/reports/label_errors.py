"""How well each method's labels serve raters who were held out."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from dissensus.labels.evaluation import Errors, Evaluation, Measure, PanelErrors
from dissensus.reports import plots
from dissensus.reports.cells import Amount, Cell, share
from dissensus.reports.chart import Chart, Line, Panel, Scale
from dissensus.reports.document import Block, Note, Plot, Section, Table
from dissensus.reports.palette import series_colour
from dissensus.wording import percent

ByMethod = Mapping[str, PanelErrors]

MEASURES: dict[Measure, str] = {
    "balanced error": "A rater's balanced error is the share of their ratings that are "
    "contradicted, averaged over the labels that they used. Lower is better.",
    "disagreement": "A rater's disagreement is the share of their ratings that are contradicted. "
    "Lower is better, though even true labels would contradict a rater's mistakes.",
    "distance": "A rater's distance is how far their ratings are from the values on average, as a "
    "share of the range. Lower is better.",
}
SIDES = ("Training raters", "Held-out raters")
_SHARES = np.linspace(0, 1, 201)


def verdict(evaluation: Evaluation, method: str | None = None) -> str:
    """Whether majority vote would have done, beside `method` or else the first one evaluated."""
    others = [name for name in evaluation.methods if name != "majority"]
    plain = "The plain mean" if evaluation.annotations.continuous else "Majority vote"
    if not others:
        return f"{evaluation.description}."
    name = method if method in others else others[0]
    gap, uncertainty = evaluation.against_majority(name)
    if np.isnan(gap):
        return f"{plain} cannot be judged here, since too few items have raters to hold out."
    ours, theirs = (percent(evaluation.methods[m].held_out.mean, 1) for m in (name, "majority"))
    if abs(gap) > max(2 * uncertainty, 0.001):
        finding = f"does {'worse' if gap < 0 else 'better'} here than"
    else:
        finding = "does about as well here as" if uncertainty < 0.01 else "cannot be told here from"
    return (
        f"{plain} {finding} the {name} method: for raters who were held out, its "
        f"{evaluation.measure} is {theirs} against {ours}."
    )


def evaluation_section(evaluation: Evaluation) -> Section:
    rows: list[list[Cell]] = []
    methods, measure = evaluation.methods, evaluation.measure
    for name, (training, held_out) in methods.items():
        spread = Amount(" to ".join(map(percent, held_out.quantiles([0.1, 0.9]))))
        means = share(training.mean, 1), share(held_out.mean, 1)
        rows.append([name, *means, _gap(evaluation, name), spread])
    unscored = np.isnan(next(iter(methods.values())).held_out.mean)
    nobody = "No held-out rater gave two different labels to items that the panel had rated."
    blocks: list[Block] = [
        Plot("collective_error", lambda: collective_error({"": methods}, measure)),
        Plot("individual_error", lambda: individual_error(methods, "labels", measure)),
        Table(["Method", "Panel", "Held out", "Against majority", "Middle 80% of raters"], rows),
        Note(MEASURES[measure]),
        Note("Against majority: points of held-out error, ± two standard errors."),
        Note(nobody) if unscored else None,
    ]
    lead = f"{evaluation.description}. Each method sees the panel alone."
    return Section("Whom the labels serve", blocks, lead)


def _gap(evaluation: Evaluation, name: str) -> Cell:
    gap, uncertainty = evaluation.against_majority(name)
    if name == "majority" or np.isnan(gap):
        return None
    doubt = "" if np.isnan(uncertainty) else f" ± {200 * uncertainty:.1f}"
    return Amount(f"{100 * gap:+.1f}{doubt}", 100 * gap)


def collective_error(
    kinds: Mapping[str, ByMethod], measure: Measure = "balanced error"
) -> Chart | None:
    """The first paper's Figure 6. Each kind of error is a series of bars."""
    methods = next(iter(kinds.values()))
    means = {
        SIDES[side]: {kind: [e[side].mean for e in kinds[kind].values()] for kind in kinds}
        for side in _measured_sides(methods)
    }
    highest = max((np.nanmax([*bars.values()]) for bars in means.values()), default=1)
    scale = replace(_scale(measure), high=highest)
    panels = [plots.bars(list(methods), bars, scale, title) for title, bars in means.items()]
    caption = "Shorter is better."
    return Chart("Mean error over raters", panels, caption, len(panels)) if panels else None


def individual_error(
    methods: ByMethod, source: str, measure: Measure = "balanced error"
) -> Chart | None:
    """Figure 7: the cumulative distribution of raters' errors."""
    panels = [
        _cumulative({name: errors[side] for name, errors in methods.items()}, SIDES[side], measure)
        for side in _measured_sides(methods)
    ]
    caption = (
        f"The share of raters for whom the {source} have at most that error. Higher is better."
    )
    return Chart("Error rater by rater", panels, caption, len(panels)) if panels else None


def _measured_sides(methods: ByMethod) -> list[int]:
    return [side for side in (0, 1) if any(np.isfinite(e[side].mean) for e in methods.values())]


def _cumulative(methods: Mapping[str, Errors], title: str, measure: Measure) -> Panel:
    # Each error holds from the share before it up to its own, which draws steps for a few raters.
    errors = {name: np.repeat(each.quantiles(_SHARES[1:]), 2) for name, each in methods.items()}
    shares = np.repeat(_SHARES, 2)[1:-1]
    marks = [
        Line(errors[name], shares, colour=series_colour(number), name=name)
        for number, name in enumerate(errors)
    ]
    raters = Scale("Share of raters", percent=True, low=0, high=1).axis()
    return Panel(_scale(measure).axis(*errors.values()), raters, marks, title)


def _scale(measure: Measure) -> Scale:
    return Scale(measure.capitalize(), percent=True, low=0)
