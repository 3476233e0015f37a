"""The network of `sbgcl` and its training. Importing this loads PyTorch."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn import functional

from dissensus.data.consultation import Consultation
from dissensus.data.votes import AGREE
from dissensus.inference.protocol import Indices, Probabilities
from dissensus.inference.sbgcl_graph import of_sign, perturbed
from dissensus.threads import spans

WIDTH = 32
LAYERS = 2
_PERTURBED_SHARE = 0.1
_TEMPERATURE = 0.05
_WEIGHT_OF_SIGN_CONTRAST = 0.8
_CONTRASTED_NODES = 256
_SLOPE = 0.2


class _NeighbourSum(torch.autograd.Function):
    """A product with a symmetric sparse matrix, whose gradient is the same product again."""

    @staticmethod
    def forward(context: Any, graph: Tensor, values: Tensor) -> Tensor:
        context.graph = graph
        return graph @ values

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[None, Tensor]:
        return None, context.graph @ gradients[0].contiguous()


class Attention(nn.Module):
    """A graph attention layer. Node i weighs neighbour j by exp(x) + exp(0.2 x), x = a_i + b_j.

    That is the usual exp(LeakyReLU(x)) with its corner rounded. Both terms factorise, so a layer
    costs one sparse product and stores nothing per edge.
    """

    def __init__(self) -> None:
        super().__init__()
        self.message = nn.Linear(WIDTH, WIDTH)
        self.scores = nn.Linear(WIDTH, 2, bias=False)

    def forward(self, graph: Tensor, nodes: Tensor) -> Tensor:
        messages = self.message(nodes)
        own, theirs = self.scores(messages).clamp(-15, 15).split(1, dim=1)
        counted = functional.pad(messages, (0, 1), value=1)
        sent = torch.cat([theirs.exp() * counted, (_SLOPE * theirs).exp() * counted], dim=1)
        steep, shallow = _NeighbourSum.apply(graph, sent).chunk(2, dim=1)
        received, weight = (own.exp() * steep + (_SLOPE * own).exp() * shallow).split(WIDTH, dim=1)
        return torch.div(received, weight)


class _Encoder(nn.Module):
    """Embeds nodes by the edges of one sign at one level. Both views of it share the weights."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Attention() for _ in range(LAYERS))
        self.merge = nn.Linear((LAYERS + 1) * WIDTH, WIDTH, bias=False)

    def forward(self, graph: Tensor, nodes: Tensor) -> Tensor:
        depths = [nodes]
        for layer in self.layers:
            depths.append(functional.leaky_relu(layer(graph, depths[-1]), _SLOPE))
        return functional.normalize(self.merge(torch.cat(depths, dim=1)))


class _Network(nn.Module):
    def __init__(self, nodes: int, generator: torch.Generator) -> None:
        super().__init__()
        self.features = nn.Parameter(torch.empty(nodes, WIDTH))
        self.encoders = nn.ModuleList(_Encoder() for _ in range(4))
        self.combine = nn.Linear(8 * WIDTH, WIDTH, bias=False)
        self.as_participant = nn.Linear(WIDTH, WIDTH)
        self.as_statement = nn.Linear(WIDTH, WIDTH, bias=False)
        self.decide = nn.Linear(WIDTH, 1)
        for weights in self.parameters():
            nn.init.normal_(weights, std=weights.shape[-1] ** -0.5, generator=generator)

    def forward(self, graphs: Sequence[Sequence[Tensor]]) -> tuple[Tensor, Tensor]:
        """Each node's embedding, and its parts by level, sign and view."""
        parts = [
            encoder(view, self.features)
            for encoder, views in zip(self.encoders, graphs, strict=True)
            for view in views
        ]
        joint = functional.normalize(self.combine(torch.cat(parts, dim=1)))
        return joint, torch.stack(parts).unflatten(0, (2, 2, 2))


def contrastive_loss(joint: Tensor, parts: Tensor) -> Tensor:
    """Two views of a node should match, and a node should resemble its friends, not its opponents.

    `parts` is indexed by level, sign (positive first), view and node.
    """
    between_views = parts[:, :, 0] @ parts[:, :, 1].transpose(-1, -2) / _TEMPERATURE
    view_contrast = -between_views.log_softmax(dim=-1).diagonal(dim1=-2, dim2=-1).mean(-1).sum()
    closeness = ((parts * joint).sum(dim=-1) / _TEMPERATURE).logsumexp(dim=2)
    sign_contrast = (closeness[:, 1] - closeness[:, 0]).mean(-1).sum()
    return torch.lerp(view_contrast, sign_contrast, _WEIGHT_OF_SIGN_CONTRAST)


@dataclass(frozen=True, eq=False)
class _Decoder:
    """A two-layer perceptron on a pair of embeddings, with its first layer already applied."""

    people: Tensor
    statements: Tensor
    weights: Tensor
    bias: Tensor

    def logits(self, participant: Tensor, statement: Tensor) -> Tensor:
        hidden = self.people.index_select(0, participant) + self.statements.index_select(
            0, statement
        )
        return functional.leaky_relu(hidden) @ self.weights + self.bias

    def snapshot(self) -> "_Decoder":
        return _Decoder(*(tensor.detach().cpu().clone() for tensor in vars(self).values()))

    def __call__(self, participant: Indices, statement: Indices, /) -> Probabilities:
        rows, columns = np.broadcast_arrays(participant, statement)
        answers = np.empty(rows.shape, np.float32)
        for span in spans(rows.size, 2**15):
            cells = (torch.from_numpy(axis.flat[span]).long() for axis in (rows, columns))
            answers.flat[span] = self.logits(*cells).sigmoid().numpy()
        return answers


def network_epochs(
    seen: Consultation,
    levels: Sequence[csr_array],
    device: str,
    rng: np.random.Generator,
    *,
    learning_rate: float,
    contrast: float,
) -> Iterator[_Decoder]:
    """The model at each epoch. As published, agrees and disagrees weigh the same in all."""
    votes, people, nodes = seen.votes.without_passes(), len(seen.participants), sum(seen.shape)
    participant, statement, agreed = (
        torch.tensor(column, device=device).long()
        for column in (votes.participant, votes.statement, votes.value == AGREE)
    )
    weight = (0.5 / agreed.bincount(minlength=2))[agreed]
    graphs = _views(levels, device, rng)
    network = _Network(nodes, torch.Generator().manual_seed(int(rng.integers(2**63)))).to(device)
    optimiser = torch.optim.Adam(network.parameters(), learning_rate)
    while True:
        joint, parts = network(graphs)
        decoder = _Decoder(
            network.as_participant(joint[:people]),
            network.as_statement(joint[people:]),
            network.decide.weight[0],
            network.decide.bias,
        )
        yield decoder.snapshot()
        label_loss = functional.binary_cross_entropy_with_logits(
            decoder.logits(participant, statement), agreed.float(), weight, reduction="sum"
        )
        sample = torch.tensor(rng.permutation(nodes)[:_CONTRASTED_NODES], device=device)
        loss = label_loss + contrast * contrastive_loss(joint[sample], parts[..., sample, :])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()


def _views(
    levels: Sequence[csr_array], device: str, rng: np.random.Generator
) -> list[list[Tensor]]:
    """For each level and sign, that sign's edges in two random views of the level."""
    pairs = [[perturbed(level, _PERTURBED_SHARE, rng) for _ in range(2)] for level in levels]
    return [
        [as_tensor(of_sign(view, sign)).to(device) for view in pair]
        for pair in pairs
        for sign in (1, -1)
    ]


def as_tensor(graph: csr_array) -> Tensor:
    graph.sort_indices()
    arrays = (torch.from_numpy(array) for array in (graph.indptr, graph.indices, graph.data))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sparse")
        return torch.sparse_csr_tensor(*arrays, graph.shape, check_invariants=True)
