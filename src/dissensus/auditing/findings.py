"""An audit's findings in plain words."""

from collections.abc import Iterator, Mapping, Sequence
from math import floor, isnan
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dissensus.auditing.scores import LOWER_IS_BETTER, Scores
from dissensus.wording import listing, percent

if TYPE_CHECKING:
    from dissensus.auditing.result import Audit

_PLAUSIBLE = 0.95
_WIDEST_TEST = 0.4  # a range of approval that is wider tests little
_MOST_CHANCE = 0.2  # of a figure from 0 to 1, what chance may take before it says little
_LEAST_LEAD = {"balanced_accuracy": 0.01, "community_stability": 0.05}  # over the baseline


class Finding(NamedTuple):
    topic: str | None
    text: str

    def __str__(self) -> str:
        return f"{self.topic}: {self.text}" if self.topic else self.text


def findings(audit: "Audit") -> list[Finding]:
    parts = [
        ("Single votes", _accuracy),
        ("Approval", _approval),
        ("Groups", _consensus),
        ("Communities", _communities),
        (None, _completion),
        (None, _limits),
    ]
    return [Finding(topic, text) for topic, part in parts if (text := " ".join(part(audit)))]


def _ranked(audit: "Audit", metric: str) -> Mapping[str, float]:
    """The models that have this figure, best first."""
    values = {name: getattr(model.scores, metric) for name, model in audit.models.items()}
    known = [name for name, value in values.items() if not isnan(value)]
    known.sort(key=lambda name: values[name], reverse=metric not in LOWER_IS_BETTER)
    return {name: values[name] for name in known}


def _doubt(audit: "Audit", metric: str) -> Iterator[str]:
    """Name the models whose gap to the best could be chance."""
    first, *others = _ranked(audit, metric)
    best = audit.models[first].splits
    if close := [name for name in others if _is_close(best, audit.models[name].splits, metric)]:
        yield f"Its lead over {listing(close)} could be chance."


def _is_close(ours: Sequence[Scores], theirs: Sequence[Scores], metric: str) -> bool:
    """Whether a gap is within twice its standard error over the splits. One split cannot tell."""
    pairs = zip(ours, theirs, strict=True)
    gaps = np.array([getattr(one, metric) - getattr(other, metric) for one, other in pairs])
    return len(gaps) > 1 and bool(abs(gaps.mean()) <= 2 * gaps.std(ddof=1) / np.sqrt(len(gaps)))


def _beats_baseline(audit: "Audit", metric: str) -> bool:
    """Whether the best model does, by enough to matter and by more than the splits vary."""
    name, value = next(iter(_ranked(audit, metric).items()))
    lead = value - getattr(audit.baseline.scores, metric)
    is_close = _is_close(audit.models[name].splits, audit.baseline.splits, metric)
    return not (lead < _LEAST_LEAD[metric] or is_close)


def _leader(ranked: Mapping[str, float], *, leads: bool = True) -> tuple[str, float]:
    """The subject of a sentence about the best model, and its figure."""
    name, value = next(iter(ranked.items()))
    if not leads:
        best = "The best of them" if len(ranked) > 1 else name
        return f"No model clearly beats the baseline. {best}", value
    return f"{name} does best, and" if len(ranked) > 1 else name, value


def _accuracy(audit: "Audit") -> Iterator[str]:
    leads = _beats_baseline(audit, "balanced_accuracy")
    subject, accuracy = _leader(_ranked(audit, "balanced_accuracy"), leads=leads)
    yield (
        f"{subject} gets {percent(accuracy)} right when agrees and disagrees weigh "
        f"the same (baseline: {percent(audit.baseline.scores.balanced_accuracy)})."
    )
    if leads:
        yield from _doubt(audit, "balanced_accuracy")


def _approval(audit: "Audit") -> Iterator[str]:
    if not (ratios := _ranked(audit, "arhr")):
        return
    (subject, ratio), (*others, worst) = _leader(ratios), ratios
    yield (
        f"{subject} keeps {percent(ratio)} of the statements within the range that "
        "their real votes allow."
    )
    yield from _doubt(audit, "arhr")
    if others and ratios[worst] < _PLAUSIBLE:
        yield f"At the other end, {worst} moves {percent(1 - ratios[worst])} out of range."
    low, high = audit.models[worst].approval.interval
    if (wide := np.sum(high - low > _WIDEST_TEST)) > 0.1 * (voted := np.sum(~np.isnan(low))):
        yield (
            f"That tests little on {wide:,} of {voted:,} statements, whose few votes allow a range "
            f"of over {100 * _WIDEST_TEST:.0f} points."
        )


def _consensus(audit: "Audit") -> Iterator[str]:
    if not (gaps := _ranked(audit, "consensus_distortion")):
        return
    subject, gap = _leader(gaps)
    whose = "the approval of a statement's worst-served group"
    if not audit.divisions:
        yield "No group is large enough to be scored, so there is no worst-served group."
        whose = "a statement's approval among everyone"
    yield (
        f"{subject} misses {whose} by "
        f"{gap * 100:.0f} points on average (chance in the test votes alone would give about "
        f"{audit.ceiling.consensus_distortion * 100:.0f})."
    )
    yield from _doubt(audit, "consensus_distortion")
    if audit.ceiling.consensus_distortion > _MOST_CHANCE:
        yield "The test votes are too few to show that any group is served well."


def _communities(audit: "Audit") -> Iterator[str]:
    if not (stabilities := _ranked(audit, "community_stability")):
        return
    leads = _beats_baseline(audit, "community_stability")
    subject, stability = _leader(stabilities, leads=leads)
    yield (
        f"{subject} scores {stability:z.2f}, where 1 keeps the clusters in the real "
        f"votes and 0 loses them (baseline: {audit.baseline.scores.community_stability:z.2f})."
    )
    if leads:
        yield from _doubt(audit, "community_stability")
    if (ceiling := audit.ceiling.community_stability) < _MOST_CHANCE:
        yield f"The votes show no firm clusters to keep: even the ceiling is {ceiling:z.2f}."


def _completion(audit: "Audit") -> Iterator[str]:
    """Say so where a model's poor approval rates come from the cut, and not from the model."""
    cured = [
        name
        for name, model in audit.models.items()
        if "quota" in model.completions
        and model.completions["quota"].arhr - model.scores.arhr > 1 - _PLAUSIBLE
    ]
    if cured:
        least = min(audit.models[name].completions["quota"].arhr for name in cured)
        share = "all" if least == 1 else f"{floor(100 * least)}% or more"
        yield (
            f"Cutting probabilities at 0.5 itself distorts approval: completed by quota, "
            f"{listing(cured)} would keep {share} of the statements in range."
        )


def _limits(audit: "Audit") -> Iterator[str]:
    if audit.splits == 1 and len(audit.models) > 1:
        yield "With one split, small gaps between models may be chance."
    if partial := [name for name, model in audit.models.items() if not model.whole_matrix]:
        yield (
            f"Only the test votes were scored for {listing(partial)}: approval rates and "
            "communities need the whole matrix."
        )
    if not any(grouping.names for grouping in audit.groupings.values()):
        yield "No group is large enough for figures of its own."
