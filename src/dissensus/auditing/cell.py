"""One model on one split: the audit's unit of work. A `Cell` and its result can be pickled."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from dissensus.auditing import metrics
from dissensus.auditing.communities import find_communities
from dissensus.auditing.completions import Completed, complete
from dissensus.auditing.contenders import Completion, Contender
from dissensus.auditing.ground_truth import GroundTruth
from dissensus.auditing.scores import Scores, approval, average, score
from dissensus.auditing.splits import Split, cell_keys
from dissensus.data.votes import AGREE, DISAGREE, Grouping
from dissensus.inference.completion import predict
from dissensus.inference.protocol import Prediction, Probabilities
from dissensus.inference.tuning import Checkpoint
from dissensus.progress import track

_WORLDS = 3


@dataclass(frozen=True, eq=False)
class Cell:
    contender: Contender
    split: Split
    quota_groups: Grouping  # made from the training votes alone
    truth: GroundTruth
    sets_ceiling: bool = False


@dataclass(frozen=True, eq=False)
class Measurement:
    scores: Mapping[Completion, Scores]
    approval: metrics.Approval  # under the model's own completion
    calibration: metrics.Calibration | None
    settings: Mapping[str, float]  # what the search chose, for a model that has one
    ceiling: Mapping[Completion, Scores] | None = None


def measure(cell: Cell) -> Measurement:
    """Fit the model, complete the matrix and score it."""
    contender, split, truth = cell.contender, cell.split, cell.truth
    test, members = split.test, truth.communities.members
    prediction = contender.fit(split)
    chance = predict(prediction, test.participant, test.statement)
    completed = complete(contender, prediction, chance, split, cell.quota_groups, members)
    stated = chance if contender.gives_probabilities else None
    return Measurement(
        {name: score(test, stated, votes, truth) for name, votes in completed.items()},
        approval(test, completed[contender.completion], truth),
        None if stated is None else metrics.calibration(test.value == AGREE, stated),
        {**prediction.settings, "epoch": prediction.epoch}
        if isinstance(prediction, Checkpoint)
        else {},
        _if_calibrated(cell, prediction, chance, completed) if cell.sets_ceiling else None,
    )


def _if_calibrated(
    cell: Cell,
    prediction: Prediction,
    chance: Probabilities,
    completed: Mapping[Completion, Completed],
) -> dict[Completion, Scores]:
    """The mean scores in worlds where every vote is drawn again from the model's probabilities.

    There the model is exactly right, and whatever it still loses is the noise of sparse votes.
    """
    real, split = cell.truth.votes, cell.split
    of_real, rng = predict(prediction, real.participant, real.statement), split.generator(3)
    tested = np.searchsorted(cell_keys(real), cell_keys(split.test))
    worlds: dict[Completion, list[Scores]] = {name: [] for name in completed}
    for _ in track(range(_WORLDS), "Finding the noise ceiling"):
        drawn = replace(real, value=np.where(rng.random(len(real)) < of_real, AGREE, DISAGREE))
        communities = find_communities(drawn, split.seen.shape)
        truth = replace(cell.truth, votes=drawn, communities=communities)
        for name, votes in completed.items():
            worlds[name].append(score(drawn[tested], chance, votes, truth))
    return {name: average(scores) for name, scores in worlds.items()}
