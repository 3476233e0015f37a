from itertools import islice

import numpy as np
import pytest
from scipy.sparse import csr_array

import dissensus as ds
from benchmarks.audit_signed import accuracy_on
from dissensus.inference import sbgcl
from dissensus.inference.sbgcl_graph import of_sign, perturbed, two_levels
from tests.inference.invented import two_camps, whole_matrix

torch = pytest.importorskip("torch", reason="the extra 'neural' is not installed")
network = pytest.importorskip("dissensus.inference.sbgcl_network")


def test_the_second_level_follows_balance_theory():
    votes = [[1, 1], [1, 1], [-1, -1], [1, -1]]
    between, within = (level.toarray() for level in two_levels(ds.Consultation.from_matrix(votes)))
    assert between[:4, 4:].tolist() == between[4:, :4].T.tolist() == votes
    assert within[:4, :4].tolist() == [[0, 1, -1, 0], [1, 0, -1, 0], [-1, -1, 0, 0], [0, 0, 0, 0]]
    assert within[4:].tolist() == [[0, 0, 0, 0, 0, 1], [0, 0, 0, 0, 1, 0]]


def test_a_view_deletes_some_edges_and_flips_a_few():
    graph, _ = two_levels(two_camps()[0])
    original = graph.toarray()
    view = perturbed(graph, 0.2, np.random.default_rng(0)).toarray()
    assert np.array_equal(view, view.T)
    assert np.array_equal(graph.toarray(), original)
    assert not view[original == 0].any()
    kept = (view * original)[original != 0]
    assert np.mean(kept == 0) == pytest.approx(0.2, abs=0.04)
    assert 0 < np.mean(kept == -1) < 0.05


def test_attention_and_its_gradient_equal_the_dense_formula():
    torch.manual_seed(0)
    graph = of_sign(csr_array(two_levels(two_camps(8, 6, seen=0.7)[0])[0]), 1)
    layer, nodes = network.Attention(), torch.randn(14, network.WIDTH, requires_grad=True)
    messages = layer.message(nodes)
    own, theirs = layer.scores(messages).T
    score = torch.logaddexp(own[:, None] + theirs, 0.2 * (own[:, None] + theirs))
    absent = torch.tensor(graph.toarray() == 0)
    expected = score.masked_fill(absent, -torch.inf).softmax(dim=1) @ messages
    found = layer(network.as_tensor(graph), nodes)
    torch.testing.assert_close(found, expected)
    gradients = (torch.autograd.grad(result.square().sum(), nodes) for result in (found, expected))
    torch.testing.assert_close(*gradients)


def test_the_contrastive_loss_wants_matching_views_and_distance_from_opponents():
    torch.manual_seed(0)
    joint, other = torch.nn.functional.normalize(torch.randn(2, 20, 32), dim=-1)

    def loss(positive, negative):
        level = torch.stack([torch.stack(positive), torch.stack(negative)])
        return network.contrastive_loss(joint, torch.stack([level, level]))

    ideal = loss([joint, joint], [other, other])
    assert ideal < loss([joint, joint], [other, other.roll(1, 0)])
    assert ideal < loss([other, other], [joint, joint])


def test_the_contrastive_loss_takes_part_in_training():
    seen, _ = two_camps(20, 9)

    def third_epoch(contrast):
        epochs = network.network_epochs(
            seen,
            two_levels(seen),
            "cpu",
            np.random.default_rng(0),
            learning_rate=0.02,
            contrast=contrast,
        )
        return whole_matrix(next(islice(epochs, 2, None)), seen)

    assert abs(third_epoch(0) - third_epoch(0.1)).max() > 1e-3


@pytest.mark.usefixtures("shared")
def test_it_learns_the_signs_of_the_review_graph(monkeypatch):
    monkeypatch.setattr(sbgcl, "GRID", {"learning_rate": (0.005,), "contrast": (0.0005,)})
    assert accuracy_on("review") > 0.6


def test_an_unusable_device_is_explained():
    with pytest.raises(ds.InputError, match="The device 'abacus' cannot be used"):
        sbgcl.sbgcl(two_camps()[0], rng=np.random.default_rng(0), device="abacus")
