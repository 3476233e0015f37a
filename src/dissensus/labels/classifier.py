"""A fine-tuned classifier: its predictions, and the folder in which it is kept."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, get_args

import numpy as np

from dissensus.data.annotations import Texts
from dissensus.errors import InputError, needs_extra, unknown
from dissensus.labels.error import levels_at
from dissensus.labels.recipe import Point
from dissensus.public import Place, public
from dissensus.storage import atomic_folder

if TYPE_CHECKING:
    from dissensus.labels.network import Network

MANIFEST = "dissensus.json"
VERSION = 1


@dataclass(frozen=True, slots=True)
class Manifest:
    """What a saved classifier holds beside its weights. A score is (logit − centre) / spread."""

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


class PredictedItem(NamedTuple):
    id: str
    label: str
    score: float  # standard deviations above the training texts' mean


@dataclass(frozen=True, eq=False)
class Classifier:
    manifest: Manifest
    network: "Network"

    def predict(
        self, texts: Texts | Sequence[str], point: Point = "balanced"
    ) -> list[PredictedItem]:
        """Label new texts, for the least balanced error or to find 90% of the positives."""
        manifest = self.manifest
        if point not in manifest.thresholds:
            raise unknown("operating point", point, manifest.thresholds)
        if not isinstance(texts, Texts):
            given = (texts,) if isinstance(texts, str) else tuple(texts)
            texts = Texts(tuple(str(row + 1) for row in range(len(given))), {"text": given})
        if not texts.items:
            return []
        logits = self.network.logits(self.network.tokens(texts.joined(), manifest.max_length))
        scores = (logits - manifest.centre) / manifest.spread
        levels = levels_at(scores, np.array(manifest.thresholds[point]))
        labels = (manifest.labels[level] for level in levels)
        return list(map(PredictedItem, texts.items, labels, scores.round(4).tolist()))

    def save(self, folder: str | PathLike[str]) -> None:
        """Write a new folder, whole or not at all, that Transformers can also load by itself."""
        check_new_folder(folder)
        with atomic_folder(Path(folder)) as scratch:
            self.network.save(scratch)
            document = {"version": VERSION, **asdict(self.manifest)}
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

    return Classifier(manifest, Network.load(str(Path(folder).resolve()), device))


def _read_manifest(path: Path) -> Manifest:
    try:
        document = json.loads(path.read_text("utf-8"))
        if (version := document.pop("version")) == VERSION:
            return Manifest(**document)
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        cause = f"is not a saved classifier ({MANIFEST}: {getattr(error, 'strerror', error)})"
        remedy = "Give the folder in which a trained classifier was saved"
        raise InputError(cause, remedy, str(path.parent)) from error
    cause = f"has format version {version!r}, and this release reads version {VERSION}"
    raise InputError(cause, "Update dissensus", str(path))
