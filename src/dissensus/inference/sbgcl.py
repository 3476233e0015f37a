"""`sbgcl`: contrastive learning on the signed bipartite graph of votes (Zhang et al., 2023)."""

from functools import partial

import numpy as np

from dissensus.data.consultation import Consultation
from dissensus.data.votes import Votes
from dissensus.errors import needs_extra
from dissensus.inference.sbgcl_graph import two_levels
from dissensus.inference.tuning import Checkpoint, Training, search

GRID = {"learning_rate": (0.005, 0.02), "contrast": (0.0005, 0.01)}


def sbgcl(
    seen: Consultation,
    /,
    *,
    rng: np.random.Generator,
    validation: Votes | None = None,
    device: str | None = None,
) -> Checkpoint:
    """Graph attention over two views of both levels of the graph, trained to tell signs apart."""
    with needs_extra("neural", "The model 'sbgcl'"):
        from dissensus.inference.devices import one_thread, usable_device
        from dissensus.inference.sbgcl_network import network_epochs
    chosen = usable_device(device)

    def prepare(votes: Consultation) -> Training:
        return partial(network_epochs, votes, two_levels(votes), chosen)

    with one_thread():
        return search(prepare, GRID, seen, validation, rng)
