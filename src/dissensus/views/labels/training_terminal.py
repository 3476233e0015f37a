"""The terminal summaries of `dissensus train` and `dissensus predict`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.console import RenderableType

from dissensus.data.annotations import Texts
from dissensus.labels.classifier import PredictedItem
from dissensus.labels.training import Study
from dissensus.views.labels import training_sentences as say
from dissensus.views.labels.label_sentences import BALANCED_ERROR, amounts
from dissensus.views.labels.label_terminal import reading
from dissensus.views.terminal import heading, line, table
from dissensus.wording import counted, listing

_MOST_ROWS = 20


def summary(study: Study, saved: Path | None) -> Iterator[RenderableType]:
    yield from reading(study.annotations)
    yield heading(say.finding(study))
    yield from map(line, say.details(study))
    yield heading("Balanced error")
    header, rows = say.errors(study)
    yield table(header, rows, right=range(1, len(header) - 1))
    yield heading("Operating points")
    yield table(*say.operating_points(study), right=[2, 4, 5])
    yield line()
    yield from (line(sentence, "dim") for sentence in (BALANCED_ERROR, say.POINTS))
    if saved:
        yield line(f"Saved the {study.first.labelling.method} classifier in {saved}.")
    else:
        yield line("No classifier was saved; --out FOLDER trains one on all the items.")


def predictions(
    texts: Texts, items: Sequence[PredictedItem], point: str
) -> Iterator[RenderableType]:
    yield line(f"{counted(len(items), 'text')}, read from {listing(map(repr, texts.fields))}")
    counts = Counter(item.label for item in items).most_common()
    yield heading(f"Labelled {amounts(counts)}, at the {point} point.")
    yield line()
    rows = ([item.id, item.label, f"{item.score:+.2f}"] for item in items[:_MOST_ROWS])
    yield table(["Item", "Label", "Score"], rows, right=[2])
    if len(items) > _MOST_ROWS:
        yield line(f"… and {len(items) - _MOST_ROWS:,} more; --csv lists them all.")
    yield line()
    yield line("Score: standard deviations above the mean of the training texts.", "dim")
