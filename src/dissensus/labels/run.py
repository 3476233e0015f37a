"""`label`: from ratings to labels, with their evaluation if it is asked for."""

from dataclasses import replace
from typing import Any

from dissensus import progress
from dissensus.inference.encoders import Encoder
from dissensus.labels.by_truth import by_truth, without_gold
from dissensus.labels.consensus import consensus_of
from dissensus.labels.evaluation import evaluate_labels, rivals
from dissensus.labels.labelling import Labelling
from dissensus.labels.methods import by_method, check_method, default_method
from dissensus.labels.raters.groups import compare_groups
from dissensus.labels.raters.result import assess
from dissensus.public import Seed, Tabular, public
from dissensus.readers.given import as_annotations


@public
def label(
    annotations: Tabular,
    method: str | None = None,
    *,
    encoder: str | Encoder | None = None,
    evaluate: bool = False,
    panel: int | None = None,
    panels: int | None = None,
    seed: Seed = 0,
    **reading: Any,
) -> Labelling:
    """Label each item, mark the split ones and assess the raters, as `dissensus labels` does.

    Args:
        annotations: A file or frame of items, raters and labels, or `Annotations`.
        method: "balanced", "truth", "majority", "borda", "selective" or "expert". Without it,
            "truth" for classes, continuous ratings or with known answers, and else "balanced".
        encoder: A sentence-transformers model. Only "balanced" reads the texts: their words and,
            with this, their embeddings too.
        evaluate: Whether to score every method on held-out raters, if there are two or more.
        panel: How many raters give the labels in that evaluation. Without it, half of them.
        panels: How many random panels it draws. Without it 30, or fewer for very many ratings.
        seed: The same ratings and seed give the same result.
        reading: Any options of `read_labels`.
    """
    ratings = as_annotations(annotations, reading)
    method = default_method(ratings) if method is None else method
    check_method(ratings, method, encoder)
    with progress.task("Labelling"):
        # The other methods need a consensus only to judge raters by, and the quickest will do.
        consensus = consensus_of(ratings, quick=method != "truth")
        if method == "truth":
            labelling = replace(by_truth(ratings, consensus), gold=without_gold(consensus))
        else:
            labelling = by_method(ratings, method, encoder=encoder, seed=seed)
        raters, groups = assess(ratings, consensus), compare_groups(ratings, seed)
    labelling = replace(labelling, raters=raters, groups=groups)
    if panel is None and panels is None and not (evaluate and len(ratings.active_raters) > 1):
        return labelling
    evaluation = evaluate_labels(
        ratings, rivals(ratings, method), panel=panel, panels=panels, encoder=encoder, seed=seed
    )
    return replace(labelling, evaluation=evaluation)
