"""Training a text classifier on a method's labels, and measuring it out of fold."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus import progress
from dissensus.data.annotations import UNLABELLED, Annotations, Levels, Texts
from dissensus.data.answers import Floats
from dissensus.errors import InputError, needs_extra
from dissensus.hints import Option
from dissensus.labels.classifier import (
    Classifier,
    ClassManifest,
    Manifest,
    check_new_folder,
    likeliest,
)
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
from dissensus.labels.methods import by_method, default_method
from dissensus.labels.recipe import Recipe
from dissensus.public import Place, Seed, Tabular, public
from dissensus.readers.given import as_annotations
from dissensus.results import Result, Summary, Tables, frame_of_rows
from dissensus.wording import counted, percent

if TYPE_CHECKING:
    from dissensus.labels.network import Network

SENSITIVITY = 0.9

_VALIDATION_PARTS = 7  # one of them decides when to stop
_LEAST_TEXTS = 20
_ITEM_KEYS = ("id", "label", "prediction", "score")


@dataclass(frozen=True, eq=False, repr=False)
class Training(Result):
    """Out-of-fold scores from one method's labels, and all that follows from them.

    Thresholds are chosen on the raters of `panel.training` alone.

    Attributes:
        annotations: All the ratings.
        panel: Those that gave the labels, and those that were held out.
        labelling: The labels that were learnt.
        recipe: The settings of the fine-tuning.
        scores: Each item's, from the model that did not see it. For classes, items × classes.
        epochs: The best of each fold.
        seed: The seed of the panel, the folds and the weights.
        device: Where PyTorch computed.
        others: The same for further methods, on the same panel and folds and from the same start.
        saved: The folder that holds the classifier, if it was saved.
    """

    _report = "training"

    annotations: Annotations
    panel: RaterSplit
    labelling: Labelling
    recipe: Recipe
    scores: Floats
    epochs: tuple[int, ...]
    seed: int = 0
    device: str | None = None
    others: tuple["Training", ...] = ()
    saved: Path | None = None

    @property
    def methods(self) -> dict[str, "Training"]:
        """This one and the `others`, by name."""
        return {each.labelling.method: each for each in (self, *self.others)}

    @cached_property
    def label_errors(self) -> PanelErrors:
        return PanelErrors.of(self.panel, self.labelling.level)

    @property
    def predicted(self) -> Levels:
        if not self.annotations.ordered:
            return likeliest(self.scores)[0]
        return levels_at(self.scores, self.thresholds["balanced"])

    @cached_property
    def prediction_errors(self) -> PanelErrors:
        return PanelErrors.of(self.panel, self.predicted)

    @cached_property
    def curves(self) -> tuple[Roc | None, Roc | None]:
        """Against the panel's raters, and against the held-out ones. Classes have none."""
        if not self.annotations.ordered:
            return None, None
        return roc(self.panel.training, self.scores), roc(self.panel.held_out, self.scores)

    @cached_property
    def thresholds(self) -> dict[str, Floats]:
        """For the least balanced error, and moved to find 90% of the positive ratings."""
        if not self.annotations.ordered:
            return {}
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
        reading = self.annotations.labels, tuple(texts.fields), self.recipe.max_length
        origin = self.recipe.encoder, self.labelling.method
        if not self.annotations.ordered:
            return Classifier(ClassManifest(*reading, *origin), fit.network)
        thresholds = {point: cuts.tolist() for point, cuts in self.thresholds.items()}
        manifest = Manifest(*reading, fit.centre, fit.spread, thresholds, *origin)
        return Classifier(manifest, fit.network)

    def _dict(self) -> dict[str, object]:
        raters = self.annotations.raters
        return {
            **self.annotations.overview,
            "recipe": asdict(self.recipe),
            "panel": [raters[rater] for rater in self.panel.training.active_raters],
            "saved": self.saved and str(self.saved),
            "methods": {name: each._figures() for name, each in self.methods.items()},
        }

    def _figures(self) -> dict[str, object]:
        return {
            "label_error": self.label_errors.to_dict(self.annotations.raters),
            "prediction_error": self.prediction_errors.to_dict(self.annotations.raters),
            "epochs": self.epochs,
            "roc": {name: self._curve(side) for side, name in enumerate(RaterSplit._fields)},
            "items": [dict(zip(_ITEM_KEYS, row, strict=True)) for row in self._items()],
        }

    def _curve(self, side: int) -> dict[str, object] | None:
        if (curve := self.curves[side]) is None:
            return None
        points = {
            name: {**asdict(point), "balanced_error": point.balanced_error}
            for name, point in self.operating_points(side).items()
        }
        return {"area": curve.area, "points": points, **asdict(curve)}

    def _items(self) -> list[list[object]]:
        """Each item's own label, and what the model that did not see it made of its text."""
        scores = self.scores if self.annotations.ordered else likeliest(self.scores)[1]
        columns = self.labelling.items, self.predicted, scores.round(4).tolist()
        return [
            [item.id, item.label, self.annotations.labels[level], score]
            for item, level, score in zip(*columns, strict=True)
        ]

    def _tables(self) -> Tables:
        rows = ([name, *row] for name, each in self.methods.items() for row in each._items())
        return {"items": lambda: frame_of_rows(["method", *_ITEM_KEYS], rows)}

    def _summary(self) -> Summary:
        side = int(self.panel.holds_out)
        rows = (
            [name, *(percent(e[side].mean, 1) for e in (each.label_errors, each.prediction_errors))]
            for name, each in self.methods.items()
        )
        title = f"Balanced error of the {('training', 'held-out')[side]} raters"
        return Summary(title, ["Method", "Labels", "Predictions"], rows)


@public
def train(
    annotations: Tabular,
    method: str | Sequence[str] | None = None,
    *,
    recipe: Recipe | None = None,
    panel: int | None = None,
    out: Place | None = None,
    seed: Seed = 0,
    device: str | None = None,
    **reading: Any,
) -> Training:
    """Label the items and cross-validate a classifier of their texts, as `dissensus train` does.

    Args:
        annotations: A file or frame of items, raters and labels, or `Annotations` with texts.
        method: Whose labels to learn, or several to compare. The result is the first one's.
            Without it, the default of `label`.
        recipe: The settings of the fine-tuning.
        panel: How many random raters give the labels. The rest are held out.
        out: A new or empty folder, in which to save a classifier that is trained on every item.
        seed: One seed gives one result on one machine.
        device: Where PyTorch computes, such as "cpu" or "cuda:0".
        reading: Any options of `read_labels`, among them `texts`.
    """
    if out is not None:
        check_new_folder(out)
    ratings, recipe = as_annotations(annotations, reading), recipe or Recipe()
    texts = _texts_of(ratings)
    if panel is None:
        sides = RaterSplit(ratings, ratings.keeping(np.zeros(len(ratings.level), bool)))
    else:
        sides = next(random_panels(ratings, panel, seed))
    names = [method] if isinstance(method, str) else list(dict.fromkeys(method or ()))
    names = names or [default_method(ratings)]
    labellings = [by_method(sides.training, name, seed=seed) for name in names]
    for labelling in labellings:
        _check_learnable(labelling, texts, recipe)
    first, *others = (
        Training(
            ratings, sides, each, recipe, *_out_of_fold(each, recipe, seed, device), seed, device
        )
        for each in labellings
    )
    training = replace(first, others=tuple(others), saved=None if out is None else Path(out))
    if out is not None:
        training.classifier.save(out)
    return training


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


def _out_of_fold(
    labelling: Labelling, recipe: Recipe, seed: int, device: str | None
) -> tuple[Floats, tuple[int, ...]]:
    """Each item's score from the model that did not see it, and each fold's best epoch."""
    seen = labelling.annotations
    texts = _texts_of(seen).joined()
    fold = text_folds(texts, recipe.folds, np.random.default_rng([seed, 0]))
    scores = np.empty(len(texts) if seen.ordered else (len(texts), len(seen.labels)))
    epochs = []
    for held in progress.track(range(recipe.folds), f"Training on {labelling.method} labels"):
        rng = np.random.default_rng([seed, 1, held])
        # Labels that drew on the texts must not carry this fold's ratings into the others.
        visible = seen.keeping((fold != held)[seen.item])
        source = (
            by_method(visible, labelling.method, seed=seed) if labelling.text_weight else labelling
        )
        fit = _fit(source, fold != held, recipe, rng, device)
        scores[fold == held] = ((fit.logits - fit.centre) / fit.spread)[fold == held]
        epochs.append(fit.epoch)
    return scores, tuple(epochs)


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
    target = _target(labelling, recipe)
    classes = () if labelling.annotations.ordered else labelling.annotations.labels
    # Of a context followed by a response, it is the end that raters judged.
    side = "left" if len(texts.fields) > 1 else "right"
    with seeded(rng):
        network = Network.load(recipe.encoder, device, classes, truncation_side=side)
        tokens = network.tokens(joined, recipe.max_length)
        parts = (Examples(tokens, target, level, rows[part]) for part in (~stopping, stopping))
        epoch = fine_tune(network, next(parts), next(parts), recipe, rng)
    logits = network.logits(tokens)
    if classes:
        return _Fit(network, epoch, logits, 0, 1)
    return _Fit(network, epoch, logits, float(logits[rows].mean()), float(logits[rows].std()) or 1)


def _target(labelling: Labelling, recipe: Recipe) -> Floats:
    """The grades of classes are their probabilities, or without any their shares of the ratings."""
    annotations = labelling.annotations
    if annotations.ordered:
        return (
            labelling.grade if recipe.target == "grades" else scale_of(annotations)[labelling.level]
        )
    if recipe.target == "labels" or labelling.method == "expert":
        return np.asarray(np.eye(len(annotations.labels), dtype=np.float32)[labelling.level])
    if labelling.probabilities is not None:
        return labelling.probabilities
    return np.asarray(annotations.item_counts / np.maximum(annotations.item_sizes, 1)[:, None])
