"""A fine-tuned classifier: its predictions, and the folder in which it is kept."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple, get_args

import numpy as np

from dissensus.data.annotations import Levels, Texts
from dissensus.data.answers import Floats
from dissensus.errors import InputError, needs_extra, unknown
from dissensus.hints import Option
from dissensus.labels.error import levels_at
from dissensus.labels.recipe import Point
from dissensus.labels.truth.fit import softmax
from dissensus.public import Place, public
from dissensus.storage import atomic_folder

if TYPE_CHECKING:
    from dissensus.labels.network import Network

MANIFEST = "dissensus.json"


@dataclass(frozen=True, slots=True)
class Manifest:
    """What a scale's classifier holds beside its weights. A score is (logit − centre) / spread."""

    version: ClassVar[int] = 1

    labels: Sequence[str]  # lowest first
    fields: Sequence[str]  # the columns of text that it was trained on, joined by line breaks
    max_length: int
    centre: float
    spread: float
    thresholds: dict[str, list[float]]  # per operating point, a score between each two labels
    encoder: str
    method: str

    def __post_init__(self) -> None:
        cuts = np.array([self.thresholds[point] for point in get_args(Point)], float)
        if cuts.shape != (2, len(self.labels) - 1) or (np.diff(cuts) < 0).any():
            raise ValueError("the thresholds do not fit the labels")
        if not np.isfinite([self.centre, self.spread, *cuts.flat]).all() or self.spread <= 0:
            raise ValueError("a figure is out of range")

    def check(self, point: Point) -> None:
        if point not in self.thresholds:
            raise unknown("operating point", point, self.thresholds)

    def decided(self, logits: Floats, point: Point) -> tuple[Levels, Floats]:
        scores = (logits - self.centre) / self.spread
        return levels_at(scores, np.array(self.thresholds[point])), scores


@dataclass(frozen=True, slots=True)
class ClassManifest:
    """The same for classes. The network has an output for each, and the highest one wins."""

    version: ClassVar[int] = 2

    labels: Sequence[str]  # in the order of the outputs
    fields: Sequence[str]
    max_length: int
    encoder: str
    method: str

    def __post_init__(self) -> None:
        if len(set(self.labels)) < max(len(self.labels), 2):
            raise ValueError("the classes are not two or more different ones")

    def check(self, point: Point) -> None:
        if point != "balanced":
            cause = f"Classes have no positive side, and so no {point} point"
            raise InputError(cause, ("Leave out ", Option("point")))

    def decided(self, logits: Floats, point: Point) -> tuple[Levels, Floats]:
        return likeliest(logits)


def likeliest(logits: Floats) -> tuple[Levels, Floats]:
    """From texts × classes: each text's class, and the network's probability for it."""
    return logits.argmax(axis=1), softmax(logits).max(axis=1)


class PredictedItem(NamedTuple):
    id: str
    label: str
    score: float  # standard deviations above the training texts' mean; for a class, its probability


@dataclass(frozen=True, eq=False)
class Classifier:
    """A trained text classifier, from `Training.classifier` or `load_classifier`."""

    manifest: Manifest | ClassManifest
    network: "Network"

    def predict(
        self, texts: Texts | Sequence[str], point: Point = "balanced"
    ) -> list[PredictedItem]:
        """Label new texts, for the least balanced error or to find 90% of the positives."""
        manifest = self.manifest
        manifest.check(point)
        if not isinstance(texts, Texts):
            given = (texts,) if isinstance(texts, str) else tuple(texts)
            texts = Texts(tuple(str(row + 1) for row in range(len(given))), {"text": given})
        if not texts.items:
            return []
        logits = self.network.logits(self.network.tokens(texts.joined(), manifest.max_length))
        levels, scores = manifest.decided(logits, point)
        labels = (manifest.labels[level] for level in levels)
        return list(map(PredictedItem, texts.items, labels, scores.round(4).tolist()))

    def save(self, folder: str | PathLike[str]) -> None:
        """Write a new folder, whole or not at all, that Transformers can also load by itself."""
        check_new_folder(folder)
        with atomic_folder(Path(folder)) as scratch:
            self.network.save(scratch)
            document = {"version": self.manifest.version, **asdict(self.manifest)}
            (scratch / MANIFEST).write_text(json.dumps(document, indent=2), "utf-8")


def check_new_folder(folder: str | PathLike[str]) -> None:
    """Refuse, before any training, a place that cannot take a classifier without loss."""
    target = Path(folder).resolve()
    if not target.parent.is_dir():
        raise InputError("its folder does not exist", "Choose another path", str(folder))
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError("is in use, and would be overwritten", "Name a new folder", str(folder))


@public
def load_classifier(folder: Place, *, device: str | None = None) -> Classifier:
    """Open a folder written by `Classifier.save`.

    Args:
        folder: The folder.
        device: Where it runs, such as "cpu" or "cuda:0". Without it, on a GPU if there is one.
    """
    manifest = _read_manifest(Path(folder) / MANIFEST)
    with needs_extra("neural", "The classifier"):
        from dissensus.labels.network import Network

    classes = manifest.labels if isinstance(manifest, ClassManifest) else ()
    network = Network.load(str(Path(folder).resolve()), device, classes, trained=True)
    return Classifier(manifest, network)


def _read_manifest(path: Path) -> Manifest | ClassManifest:
    try:
        document = json.loads(path.read_text("utf-8"))
        version = document.pop("version")
        for kind in (Manifest, ClassManifest):
            if version == kind.version:
                return kind(**document)
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        cause = f"is not a saved classifier ({MANIFEST}: {getattr(error, 'strerror', error)})"
        remedy = "Give the folder in which a trained classifier was saved"
        raise InputError(cause, remedy, str(path.parent)) from error
    cause = f"has format version {version!r}, and this release reads versions 1 and 2"
    raise InputError(cause, "Update dissensus", str(path))
