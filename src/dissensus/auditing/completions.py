"""From probabilities to hard votes, keeping no more of the matrix than the metrics need."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from dissensus.auditing.communities import Signs
from dissensus.auditing.contenders import Completion, Contender
from dissensus.auditing.metrics import best_threshold
from dissensus.auditing.splits import Split, concatenated
from dissensus.data.votes import AGREE, PASS, Grouping, Votes
from dissensus.inference.accuracy import CUT, Flags
from dissensus.inference.completion import UNSEEN, Block, as_votes, blocks, by_quota, predict
from dissensus.inference.protocol import Indices, Prediction, Probabilities


@dataclass(frozen=True, eq=False)
class Filled:
    """What a model put in the cells that have no real vote, held out or not."""

    agrees: Indices  # per statement
    cells: Indices  # per statement
    of_members: Signs  # the rows in which communities are sought


@dataclass(frozen=True, eq=False)
class Completed:
    test: Flags  # whether it says agree, for each test vote
    whole: Filled | None = None


def complete(
    contender: Contender,
    prediction: Prediction,
    chance: Probabilities,
    split: Split,
    quota_groups: Grouping,
    members: Indices,
) -> dict[Completion, Completed]:
    """Each completion that the model allows. `chance` is its probability for each test vote."""
    if not contender.whole_matrix:
        return {"half": Completed(chance >= CUT)}
    rules: dict[Completion, Callable[[Block], Signs]] = {"half": partial(_cut, threshold=CUT)}
    if contender.gives_probabilities:
        rules["quota"] = partial(by_quota, groups=quota_groups, rng=split.generator(2))
    if len(validation := split.validation):
        of_validation = predict(prediction, validation.participant, validation.statement)
        threshold = best_threshold(validation.value == AGREE, of_validation)
        rules["tuned"] = partial(_cut, threshold=threshold)
    return _walk(prediction, rules, split, members, contender.fills_passes)


def _cut(block: Block, threshold: float) -> Signs:
    return as_votes(block.probability >= threshold)


def _walk(
    prediction: Prediction,
    rules: Mapping[Completion, Callable[[Block], Signs]],
    split: Split,
    members: Indices,
    fills_passes: bool,
) -> dict[Completion, Completed]:
    """Ask the model for each cell once, and apply every rule to it."""
    seen = split.seen.keeping(split.seen.votes.value != PASS) if fills_passes else split.seen
    statements, held_out = (
        len(seen.statements),
        concatenated(split.validation, split.test, *split.withheld),
    )
    cells = np.zeros(statements, int)
    agrees = {name: np.zeros(statements, int) for name in rules}
    of_members = {name: np.zeros((len(members), statements), np.int8) for name in rules}
    of_test = {name: np.zeros(len(split.test), bool) for name in rules}
    for block in blocks(seen, prediction):
        span, empty = block.statements, block.observed == UNSEEN
        empty[_within(held_out, span)[1]] = False
        cells[span] = empty.sum(axis=0)
        tested, test_cells = _within(split.test, span)
        for name, rule in rules.items():
            votes = rule(block)
            of_test[name][tested] = votes[test_cells] == AGREE
            votes *= empty
            agrees[name][span] = (votes == AGREE).sum(axis=0)
            of_members[name][:, span] = votes[members]
    return {
        name: Completed(of_test[name], Filled(agrees[name], cells, of_members[name]))
        for name in rules
    }


def _within(votes: Votes, span: slice) -> tuple[Flags, tuple[Indices, Indices]]:
    """Which votes fall in a block, and where."""
    inside = (votes.statement >= span.start) & (votes.statement < span.stop)
    return inside, (votes.participant[inside], votes.statement[inside] - span.start)
