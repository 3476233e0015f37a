"""Training a text classifier on a method's labels, and measuring it out of fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus import progress
from dissensus.data.annotations import UNLABELLED, Annotations, Levels, Texts
from dissensus.data.answers import Floats
from dissensus.errors import InputError, needs_extra
from dissensus.hints import Option
from dissensus.labels.classifier import Classifier, Manifest
from dissensus.labels.error import (
    OperatingPoint,
    Roc,
    best_thresholds,
    first_positive,
    levels_at,
    roc,
)
from dissensus.labels.evaluation import PanelErrors, RaterSplit, random_panels
from dissensus.labels.folds import text_folds
from dissensus.labels.labelling import Labelling, scale_of
from dissensus.labels.methods import label
from dissensus.labels.recipe import Recipe
from dissensus.results import Displayed, Summary
from dissensus.wording import counted, percent

if TYPE_CHECKING:
    from dissensus.labels.network import Network

SENSITIVITY = 0.9

_VALIDATION_PARTS = 7  # one of them decides when to stop
_LEAST_TEXTS = 20


@dataclass(frozen=True, eq=False, repr=False)
class Training(Displayed):
    """Out-of-fold scores from one method's labels, and all that follows from them.

    Thresholds are chosen on the raters of `panel.training` alone.
    """

    panel: RaterSplit
    labelling: Labelling
    recipe: Recipe
    scores: Floats  # per item, from the model that did not see it
    epochs: tuple[int, ...]  # the best of each fold
    seed: int = 0
    device: str | None = None

    @cached_property
    def label_errors(self) -> PanelErrors:
        return PanelErrors.of(self.panel, self.labelling.level)

    @property
    def predicted(self) -> Levels:
        return levels_at(self.scores, self.thresholds["balanced"])

    @cached_property
    def prediction_errors(self) -> PanelErrors:
        return PanelErrors.of(self.panel, self.predicted)

    @cached_property
    def curves(self) -> tuple[Roc | None, Roc | None]:
        """Against the panel's raters, and against the held-out ones."""
        return roc(self.panel.training, self.scores), roc(self.panel.held_out, self.scores)

    @cached_property
    def thresholds(self) -> dict[str, Floats]:
        """For the least balanced error, and moved to find 90% of the positive ratings."""
        balanced = best_thresholds(self.panel.training, self.scores)
        if (curve := self.curves[0]) is None:
            return {"balanced": balanced, "sensitive": balanced}
        cut, threshold = self.positive_cut, curve.reaching(SENSITIVITY).threshold
        below, above = np.minimum(balanced[:cut], threshold), balanced[cut + 1 :]
        sensitive = np.r_[below, threshold, np.maximum(above, threshold)]
        return {"balanced": balanced, "sensitive": sensitive}

    @property
    def positive_cut(self) -> int:
        """Which of a point's thresholds the ROC curves are about."""
        return first_positive(len(self.panel.training.labels)) - 1

    def operating_points(self, side: int) -> dict[str, OperatingPoint]:
        """Where the thresholds lie on one of the two `curves`."""
        curve, cut = self.curves[side], self.positive_cut
        return {name: curve.at(cuts[cut]) for name, cuts in self.thresholds.items() if curve}

    @cached_property
    def classifier(self) -> Classifier:
        """One more model, trained on first use in the same way as the folds' but on every item."""
        texts, rng = _texts_of(self.panel.training), np.random.default_rng([self.seed, 2])
        with progress.task("Training on all the items"):
            everything = np.ones(len(texts.items), dtype=bool)
            fit = _fit(self.labelling, everything, self.recipe, rng, self.device)
        manifest = Manifest(
            labels=self.panel.training.labels,
            fields=tuple(texts.fields),
            max_length=self.recipe.max_length,
            centre=fit.centre,
            spread=fit.spread,
            thresholds={point: cuts.tolist() for point, cuts in self.thresholds.items()},
            encoder=self.recipe.encoder,
            method=self.labelling.method,
        )
        return Classifier(manifest, fit.network)

    def _summary(self) -> Summary:
        errors = {"Labels": self.label_errors, "Predictions": self.prediction_errors}
        rows = ([name, *(percent(side.mean, 1) for side in each)] for name, each in errors.items())
        title = f"{self.recipe.encoder} on {self.labelling.method} {self.recipe.target}"
        return Summary(title, ["Balanced error", "Training raters", "Held out"], rows)


@dataclass(frozen=True, eq=False, repr=False)
class Study(Displayed):
    """Classifiers from several methods' labels, with the same panel, folds and starting weights."""

    annotations: Annotations
    methods: dict[str, Training]

    @classmethod
    def of(cls, result: "Study | Training") -> "Study":
        if isinstance(result, Study):
            return result
        return cls(result.panel.training, {result.labelling.method: result})

    @property
    def first(self) -> Training:
        return next(iter(self.methods.values()))

    def _summary(self) -> Summary:
        side = int(self.first.panel.holds_out)
        rows = (
            [name, *(percent(e[side].mean, 1) for e in (each.label_errors, each.prediction_errors))]
            for name, each in self.methods.items()
        )
        title = f"Balanced error of the {('training', 'held-out')[side]} raters"
        return Summary(title, ["Method", "Labels", "Predictions"], rows)


def train(
    annotations: Annotations,
    method: str = "balanced",
    *,
    recipe: Recipe | None = None,
    panel: int | None = None,
    seed: int = 0,
    device: str | None = None,
) -> Training:
    """Label the items, and cross-validate a classifier of their texts on those labels.

    With `panel`, only that many random raters give the labels, and the rest are held out.
    """
    trained = train_each(
        annotations, [method], recipe=recipe, panel=panel, seed=seed, device=device
    )
    return trained.first


def train_each(
    annotations: Annotations,
    methods: Sequence[str],
    *,
    recipe: Recipe | None = None,
    panel: int | None = None,
    seed: int = 0,
    device: str | None = None,
) -> Study:
    """`train` for several methods, on the same panel and folds and from the same start."""
    recipe = recipe or Recipe()
    texts = _texts_of(annotations)
    if panel is None:
        sides = RaterSplit(annotations, annotations.keeping(np.zeros(len(annotations.level), bool)))
    else:
        sides = next(random_panels(annotations, panel, seed))
    labellings = {method: label(sides.training, method, seed=seed) for method in methods}
    for labelling in labellings.values():
        _check_learnable(labelling, texts, recipe)
    trained = {
        method: _cross_validated(sides, labelling, recipe, seed, device)
        for method, labelling in labellings.items()
    }
    return Study(annotations, trained)


def _texts_of(annotations: Annotations) -> Texts:
    if annotations.texts is None:
        raise InputError(
            "There are no texts to learn from", ("Give each item's text with ", Option("texts"))
        )
    return annotations.texts


def _check_learnable(labelling: Labelling, texts: Texts, recipe: Recipe) -> None:
    known = labelling.level != UNLABELLED
    different = len({text for text, used in zip(texts.joined(), known, strict=True) if used})
    if different < (least := max(_LEAST_TEXTS, recipe.folds)):
        cause = f"Only {counted(different, 'different text')} got a label"
        raise InputError(cause, f"Training in {recipe.folds} folds needs at least {least}")
    if len(np.unique(labelling.level[known])) < 2:
        cause = f"The {labelling.method} method gives every item the same label"
        raise InputError(cause, ("There is nothing to learn, so choose another ", Option("method")))


def _cross_validated(
    panel: RaterSplit, labelling: Labelling, recipe: Recipe, seed: int, device: str | None
) -> Training:
    texts = _texts_of(panel.training).joined()
    fold = text_folds(texts, recipe.folds, np.random.default_rng([seed, 0]))
    scores, epochs = np.empty(len(texts)), []
    for held in progress.track(range(recipe.folds), f"Training on {labelling.method} labels"):
        rng = np.random.default_rng([seed, 1, held])
        # Labels that drew on the texts must not carry this fold's ratings into the others.
        visible = panel.training.keeping((fold != held)[panel.training.item])
        source = label(visible, labelling.method, seed=seed) if labelling.text_weight else labelling
        fit = _fit(source, fold != held, recipe, rng, device)
        scores[fold == held] = ((fit.logits - fit.centre) / fit.spread)[fold == held]
        epochs.append(fit.epoch)
    return Training(panel, labelling, recipe, scores, tuple(epochs), seed, device)


class _Fit(NamedTuple):
    """Models differ in the centre and spread of their logits, which one threshold must undo."""

    network: "Network"
    epoch: int
    logits: Floats  # of every item
    centre: float
    spread: float


def _fit(
    labelling: Labelling,
    allowed: NDArray[np.bool_],
    recipe: Recipe,
    rng: np.random.Generator,
    device: str | None,
) -> _Fit:
    with needs_extra("neural", "The classifier"):
        from dissensus.labels.network import Examples, Network, fine_tune, seeded

    texts, level = _texts_of(labelling.annotations), labelling.level
    joined, rows = texts.joined(), np.flatnonzero(allowed & (level != UNLABELLED))
    stopping = text_folds([joined[row] for row in rows], _VALIDATION_PARTS, rng) == 0
    if stopping.all():
        raise InputError("A fold has too few labelled texts", ("Give a larger ", Option("panel")))
    target = (
        labelling.grade if recipe.target == "grades" else scale_of(labelling.annotations)[level]
    )
    # Of a context followed by a response, it is the end that raters judged.
    side = "left" if len(texts.fields) > 1 else "right"
    with seeded(rng):
        network = Network.load(recipe.encoder, device, truncation_side=side)
        tokens = network.tokens(joined, recipe.max_length)
        parts = (Examples(tokens, target, level, rows[part]) for part in (~stopping, stopping))
        epoch = fine_tune(network, next(parts), next(parts), recipe, rng)
    logits = network.logits(tokens)
    return _Fit(network, epoch, logits, float(logits[rows].mean()), float(logits[rows].std()) or 1)
