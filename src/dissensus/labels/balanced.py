"""The default method: the labels with the least expected balanced error among such raters.

If every rater had rated every item, the best label would be the one that raters give the item
most often *relative to how often each gives it at all*. The rater model supplies the ratings
that are missing, and allows for lenient, strict and careless raters on the way.
"""

import numpy as np

from dissensus.data.annotations import Annotations
from dissensus.inference.encoders import Encoder
from dissensus.labels.labelling import Labelling, labelled, scale_of
from dissensus.labels.rater_model import fit_raters

# A few items say little about how rare a label is, so a small file's labels follow its majorities.
_IMAGINED_ITEMS = 10
# What a label must gain to overrule the most ratings. Less than this is often only noise.
_MAJORITY_LEAD = 0.1


def balanced(
    annotations: Annotations, *, encoder: str | Encoder | None = None, seed: int = 0
) -> Labelling:
    """The grade is the mean rating to be expected if every rater had seen the item."""
    model = fit_raters(annotations)
    posterior, text_weight = model.posterior, None
    if annotations.texts:
        from dissensus.labels.text_evidence import with_texts

        posterior, text_weight = with_texts(
            model, annotations.texts, annotations.rated, encoder=encoder, seed=seed
        )
    chances = model.chances[:, annotations.active_raters]
    trust = 1 / (1 + _IMAGINED_ITEMS / np.count_nonzero(annotations.rated))
    usual = np.einsum("g,grk->rk", model.spread, chances)
    usual = trust * usual + (1 - trust) / len(annotations.labels)
    gain = np.einsum("gi,gk->ik", posterior, (chances / usual).mean(axis=1)).round(5)
    gain += _MAJORITY_LEAD * annotations.commonest
    grade = np.einsum("gi,g->i", posterior, chances.mean(axis=1) @ scale_of(annotations))
    # No model may take an item above or below everything its raters said.
    highest_first = np.where(annotations.within_ratings, gain, -1)[:, ::-1]
    level = gain.shape[1] - 1 - highest_first.argmax(axis=1)
    return Labelling(
        annotations,
        "balanced",
        *labelled(annotations, level, grade.round(4)),
        text_weight=text_weight,
        converged=model.converged,
    )
