"""`label`: from ratings to labels, with their evaluation if it is asked for."""

from dataclasses import replace
from typing import Any

from dissensus.inference.encoders import Encoder
from dissensus.labels.evaluation import PANELS, evaluate_labels
from dissensus.labels.labelling import Labelling
from dissensus.labels.methods import by_method
from dissensus.public import Seed, Tabular, public
from dissensus.readers.given import as_annotations


@public
def label(
    annotations: Tabular,
    method: str = "balanced",
    *,
    encoder: str | Encoder | None = None,
    evaluate: bool = False,
    panel: int | None = None,
    panels: int | None = None,
    seed: Seed = 0,
    **reading: Any,
) -> Labelling:
    """Give each item a label and a grade, and mark the split ones, as `dissensus labels` does.

    Args:
        annotations: A file or frame of items, raters and labels, or `Annotations`.
        method: "balanced", "majority", "borda", "selective" or "expert".
        encoder: A sentence-transformers model. Only "balanced" reads the texts: their words and,
            with this, their embeddings too.
        evaluate: Whether to score every method on held-out raters, if there are two or more.
        panel: How many raters give the labels in that evaluation. Without it, half of them.
        panels: How many random panels it draws. Without it, 30.
        seed: The same ratings and seed give the same result.
        reading: Any options of `read_labels`.
    """
    ratings = as_annotations(annotations, reading)
    labelling = by_method(ratings, method, encoder=encoder, seed=seed)
    if panel is None and panels is None and not (evaluate and len(ratings.active_raters) > 1):
        return labelling
    count = PANELS if panels is None else panels
    evaluation = evaluate_labels(ratings, panel=panel, panels=count, encoder=encoder, seed=seed)
    return replace(labelling, evaluation=evaluation)
