"""`predict`: a saved classifier's labels for new texts."""

from collections.abc import Sequence
from dataclasses import dataclass

from dissensus.data.annotations import Texts
from dissensus.labels.classifier import Classifier, Manifest, PredictedItem, load_classifier
from dissensus.labels.recipe import Point
from dissensus.public import Place, Tabular, public
from dissensus.readers.labels.item_texts import read_texts
from dissensus.results import Result, Summary, Tables, frame_of_rows
from dissensus.wording import counted


@dataclass(frozen=True, repr=False)
class PredictedLabels(Result):
    """A label and a score for each new text.

    Attributes:
        items: Each text's id, label and score, in the order in which they were given.
        point: The operating point.
        fields: The columns that held the texts.
        ordered: Whether the labels are on a scale. If not, a score is a probability.
    """

    _report = "training"

    items: tuple[PredictedItem, ...]
    point: Point
    fields: tuple[str, ...]
    ordered: bool = True

    def _dict(self) -> dict[str, object]:
        return {"point": self.point, "items": [item._asdict() for item in self.items]}

    def _tables(self) -> Tables:
        return {"items": lambda: frame_of_rows(PredictedItem._fields, self.items)}

    def _summary(self) -> Summary:
        title = f"{counted(len(self.items), 'text')} labelled at the {self.point} point"
        return Summary(title, ["Item", "Label", "Score"], self.items)


@public
def predict(
    classifier: Place | Classifier,
    texts: Tabular,
    *,
    point: Point = "balanced",
    text_columns: Sequence[str] = (),
    where: str | Sequence[str] = (),
    encoding: str | None = None,
    device: str | None = None,
) -> PredictedLabels:
    """Label new texts, as `dissensus predict` does.

    Args:
        classifier: A classifier, or the folder in which it was saved.
        texts: A file or frame of texts, or the result of `read_texts`.
        point: "balanced" for the least balanced error, or "sensitive" to find 90% of positives.
        text_columns: Which columns hold text, where their headers do not say.
        where: Conditions that a row of the texts must meet, as "language=en".
        encoding: The text's encoding, where the detected one is wrong.
        device: Where a saved classifier runs, such as "cpu" or "cuda:0".
    """
    if not isinstance(classifier, Classifier):
        classifier = load_classifier(classifier, device=device)
    if not isinstance(texts, Texts):
        texts = read_texts(
            texts, text_columns, usual=classifier.manifest.fields, where=where, encoding=encoding
        )
    items, ordered = classifier.predict(texts, point), isinstance(classifier.manifest, Manifest)
    return PredictedLabels(tuple(items), point, tuple(texts.fields), ordered)
