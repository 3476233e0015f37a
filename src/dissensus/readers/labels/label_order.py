"""Whether labels that are numbers lie on a scale, or only name classes.

On a scale, raters confuse neighbours more than labels that lie far apart. With o[k, l] the
coincidences of two labels on one item (as in Krippendorff's alpha), the similarity of k and l is
o[k, l] / √(o[k, k] o[l, l]), which does not depend on how common each is.
"""

import numpy as np
from numpy.typing import NDArray

from dissensus.data.annotations import MAX_CLASSES, Annotations
from dissensus.data.answers import Floats

_TOLD_APART = 0.6  # similarity; above it, raters are too noisy for a scale to show
_NEIGHBOURLY = 1.8  # how many times as similar as the others a scale's neighbours are, at least
_MOST_LABELS_ONE_BY_ONE = 10


def shows_no_order(annotations: Annotations) -> bool:
    """Whether the ratings are enough to show that their numbers are not on a scale."""
    item, level, labels = annotations.item, annotations.level, len(annotations.labels)
    if annotations.continuous:
        codes, level = np.unique(annotations.continuous.values, return_inverse=True)
        labels = len(codes) if (codes == codes.round()).all() else 0
    if not 2 < labels <= MAX_CLASSES:
        return False
    from scipy import sparse

    sizes = annotations.item_sizes
    pair_weight = np.divide(1, sizes - 1, out=np.zeros(len(sizes)), where=sizes > 1)
    counts = sparse.csr_array((np.ones(len(item)), (item, level)), shape=(len(sizes), labels))
    met = (counts.T @ (counts * pair_weight[:, None])).toarray()
    met -= np.diag(counts.T @ pair_weight)
    agreed = np.sqrt(np.maximum(np.diag(met), 0))
    scale = np.outer(agreed, agreed)
    low, high = np.indices(met.shape)
    usable = (high > low) & (scale > 0)
    near = usable & (high - low <= max(1, labels // 6))
    far = usable & ~near
    if _alike(met, scale, near, far, 1.65):
        return True
    # Two pairs of look-alikes, such as 0 with 1 and 2 with 3, break the scale in one place only.
    cuts = range(1, labels if labels <= _MOST_LABELS_ONE_BY_ONE else 0)
    across = ((low < cut) & (high >= cut) for cut in cuts)
    return any(_alike(met, scale, near & each, far & each, 2.33) for each in across)


def _alike(
    met: Floats, scale: Floats, near: NDArray[np.bool_], far: NDArray[np.bool_], z: float
) -> bool:
    """Whether `near` pairs are confused hardly more than `far` ones, by `z` standard errors."""
    if not (near.any() and far.any()):
        return False
    counts = np.array([met[near].sum(), met[far].sum()]) + 0.5
    close, distant = counts / [scale[near].sum(), scale[far].sum()]
    most = close / distant * np.exp(z * np.sqrt((1 / counts).sum() / 2))
    # The noisier the raters, the less a scale's neighbours stand out.
    return bool(distant < _TOLD_APART and most < min(_NEIGHBOURLY, distant**-0.4))
