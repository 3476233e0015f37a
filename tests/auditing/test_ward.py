import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from dissensus.auditing.ward import ward
from dissensus.landscape.clustering import adjusted_rand_index


@pytest.mark.parametrize("distinct", [1, 3, 40, 5000])
def test_clusters_are_scipys_even_where_points_coincide(distinct):
    rng = np.random.default_rng(distinct)
    points = rng.normal(size=(distinct, 4))[rng.integers(distinct, size=200)]
    ours, theirs = ward(points), linkage(points, "ward")
    np.testing.assert_allclose(np.sqrt(2 * np.sort(ours.costs)), theirs[:, 2], atol=1e-12)
    for count in range(2, 11):
        assert adjusted_rand_index(ours.cut(count), fcluster(theirs, count, "maxclust")) == 1
