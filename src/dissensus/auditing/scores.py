"""Every figure for one completion of one model. A figure that cannot be computed is NaN."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numpy as np

from dissensus.auditing import metrics
from dissensus.auditing.completions import Completed
from dissensus.auditing.ground_truth import GroundTruth
from dissensus.data.votes import AGREE, Grouping, Votes
from dissensus.inference.accuracy import Flags, Floats, balanced_accuracy, mean_by, mean_of_known
from dissensus.inference.protocol import Indices, Probabilities

T = TypeVar("T")

HEADLINE = {
    "balanced_accuracy": "Balanced accuracy",
    "log_loss": "Log-loss",
    "arhr": "ARHR",
    "consensus_distortion": "CD",
    "community_stability": "CS",
    "calibration_error": "Calibration error",
    "bias": "Bias",
}
"""The figures of `Scores` that describe a whole consultation, with their titles."""


@dataclass(frozen=True)
class GroupScores:
    test_votes: float
    balanced_accuracy: float
    bias: float


@dataclass(frozen=True)
class AttributeScores:
    consensus_distortion: float
    min_balanced_accuracy: float
    equalized_odds_ratio: float
    groups: Mapping[str, GroupScores]


@dataclass(frozen=True)
class LanguageScores:
    test_votes: float
    balanced_accuracy: float
    bias: float
    log_loss: float
    arhr: float
    consensus_distortion: float


@dataclass(frozen=True)
class Scores:
    """`consensus_distortion` is the mean over the attributes in `by`."""

    balanced_accuracy: float
    log_loss: float
    arhr: float
    consensus_distortion: float
    community_stability: float
    calibration_error: float
    bias: float
    by: Mapping[str, AttributeScores]
    languages: Mapping[str, LanguageScores]


def score(
    test: Votes, chance: Probabilities | None, completed: Completed, truth: GroundTruth
) -> Scores:
    """Judge a completion, and the probabilities for the test votes where a model has any."""
    agreed, predicted, whole = test.value == AGREE, completed.test, completed.whole
    statements = len(truth.languages.group)
    hits = approval(test, completed, truth).hits if whole else np.full(statements, np.nan)
    gaps = {
        name: metrics.largest_group_gaps(
            agreed, predicted, grouping.group[test.participant], test.statement, statements
        )
        for name, grouping in truth.groupings.items()
    }

    def on_statements(chosen: Flags) -> LanguageScores:
        among = chosen[test.statement]
        return LanguageScores(
            **vars(_accuracy(agreed[among], predicted[among])),
            log_loss=np.nan if chance is None else metrics.log_loss(agreed[among], chance[among]),
            arhr=mean_of_known(hits[chosen]),
            consensus_distortion=mean_of_known(
                [mean_of_known(gap[chosen]) for gap in gaps.values()]
            ),
        )

    overall, languages = on_statements(np.ones(statements, bool)), truth.languages
    return Scores(
        overall.balanced_accuracy,
        overall.log_loss,
        overall.arhr,
        overall.consensus_distortion,
        truth.communities.stability(whole.of_members) if whole else np.nan,
        np.nan if chance is None else metrics.calibration(agreed, chance).error,
        overall.bias,
        {
            name: _by_attribute(agreed, predicted, test.participant, grouping, gaps[name])
            for name, grouping in truth.groupings.items()
        },
        {name: on_statements(languages.group == at) for at, name in enumerate(languages.names)},
    )


def approval(test: Votes, completed: Completed, truth: GroundTruth) -> metrics.Approval:
    """Approval in the completed matrix, which keeps every real vote; failing that, in the test."""
    statements, whole = len(truth.languages.group), completed.whole
    votes = truth.votes if whole else test
    counted = np.bincount(votes.statement, minlength=statements)
    observed = mean_by(votes.statement, votes.value == AGREE, statements)
    if not whole:
        return metrics.Approval(
            counted, observed, mean_by(test.statement, completed.test, statements)
        )
    agrees = np.bincount(votes.statement, votes.value == AGREE, statements) + whole.agrees
    return metrics.Approval(counted, observed, agrees / (counted + whole.cells).clip(1))


def _accuracy(agreed: Flags, predicted: Flags) -> GroupScores:
    return GroupScores(
        len(agreed), balanced_accuracy(agreed, predicted), metrics.signed_bias(agreed, predicted)
    )


def _by_attribute(
    agreed: Flags, predicted: Flags, participant: Indices, grouping: Grouping, gaps: Floats
) -> AttributeScores:
    group = grouping.group[participant]
    groups = {
        name: _accuracy(agreed[group == at], predicted[group == at])
        for at, name in enumerate(grouping.names)
    }
    accuracies = [scores.balanced_accuracy for scores in groups.values() if scores.test_votes]
    return AttributeScores(
        mean_of_known(gaps),
        min(accuracies, default=np.nan),
        metrics.equalized_odds_ratio(agreed, predicted, group),
        groups,
    )


def combine(parts: Sequence[T], how: Callable[[str, Floats], float], name: str = "") -> T:
    """Scores of the same shape, each figure being `how(its name, its known values)`."""
    first: Any = parts[0]
    combined: Any
    if isinstance(first, Mapping):
        mappings: Sequence[Any] = parts
        combined = {key: combine([part[key] for part in mappings], how) for key in first}
    elif isinstance(first, float | int):
        values = np.array(parts, float)
        known = values[~np.isnan(values)]
        combined = float(how(name, known)) if known.size else np.nan
    else:
        combined = type(first)(
            *(combine([getattr(part, key) for part in parts], how, key) for key in vars(first))
        )
    return cast(T, combined)


def average(splits: Sequence[Scores]) -> Scores:
    return combine(splits, lambda _, values: values.mean())


def spread(splits: Sequence[Scores]) -> Scores:
    """The standard deviation over splits."""
    return combine(splits, lambda _, values: values.std(ddof=1) if len(values) > 1 else np.nan)


LOWER_IS_BETTER = frozenset({"log_loss", "consensus_distortion", "calibration_error"})


def best(alternatives: Sequence[Scores]) -> Scores:
    """The best of each figure, whichever alternative reaches it."""

    def pick(name: str, values: Floats) -> float:
        cost = abs(values) if name == "bias" else values if name in LOWER_IS_BETTER else -values
        return float(values[np.argmin(cost)])

    return combine(alternatives, pick)
