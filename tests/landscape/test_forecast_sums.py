import numpy as np
import pytest

from dissensus.landscape.forecast import _triple_product


@pytest.mark.parametrize("sets", [2, 9])
def test_gradients_are_the_same_whichever_side_is_multiplied_first(sets):
    rng = np.random.default_rng(0)
    parts = rng.random((5, 7)), rng.random((7, sets)), rng.random((7, 3))
    np.testing.assert_allclose(_triple_product(*parts), np.einsum("ji,ig,ik->jgk", *parts))
