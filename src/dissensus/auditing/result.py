"""What an audit finds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from dissensus.auditing import tables
from dissensus.auditing.cell import Measurement
from dissensus.auditing.contenders import Completion, Contender
from dissensus.auditing.findings import Finding, findings
from dissensus.auditing.metrics import Approval, Calibration
from dissensus.auditing.scores import HEADLINE, GroupScores, Scores, average, spread
from dissensus.data.consultation import Consultation
from dissensus.data.votes import Grouping
from dissensus.results import Result, Summary, Tables, frame_of_rows


@dataclass(frozen=True, eq=False)
class ModelAudit:
    """Scores are means over the splits. `approval` and `calibration` are from the first split."""

    completion: Completion  # the one behind `scores`, `splits` and `approval`
    completions: Mapping[Completion, Scores]
    splits: tuple[Scores, ...]
    whole_matrix: bool  # if not, `approval` is that of the test votes
    approval: Approval
    calibration: Calibration | None
    settings: tuple[Mapping[str, float], ...]  # what the search chose in each split

    @classmethod
    def of(cls, contender: Contender, measured: Sequence[Measurement]) -> Self:
        first = measured[0]
        return cls(
            contender.completion,
            {name: average([split.scores[name] for split in measured]) for name in first.scores},
            tuple(split.scores[contender.completion] for split in measured),
            contender.whole_matrix,
            first.approval,
            first.calibration,
            tuple(split.settings for split in measured),
        )

    @property
    def scores(self) -> Scores:
        return self.completions[self.completion]

    @property
    def spread(self) -> Scores:
        """The standard deviation of each figure over the splits."""
        return spread(self.splits)

    def distorted_statements(self, count: int = 5) -> list[int]:
        """The positions of those whose inferred approval lies furthest outside its interval."""
        miss = np.nan_to_num(self.approval.miss)
        return [int(at) for at in np.argsort(-miss, kind="stable")[:count] if miss[at]]

    def distorted_groups(self, count: int = 5) -> list[tuple[str, str, GroupScores]]:
        """The attribute, name and scores of those whose agreement is most over- or understated."""
        groups = [
            (attribute, name, scores)
            for attribute, by in self.scores.by.items()
            for name, scores in by.groups.items()
            if abs(scores.bias) > 0
        ]
        return sorted(groups, key=lambda group: -abs(group[2].bias))[:count]


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Result):
    """Each model's figures, beside a trivial baseline and the noise ceiling.

    Attributes:
        consultation: The votes, with the test votes where those were given.
        models: Each one's scores, by name.
        baseline: Those of giving each statement's rate to people at random.
        ceiling: What `bayes` could expect if its probabilities were exactly right.
        groupings: By attribute, the groups that are large enough to be scored.
        test_votes: How many were held out in each split.
        test_was_given: Whether they were given, and not drawn at random.
        seed: The seed of the splits and of the fits.
    """

    _report = "audit"

    consultation: Consultation
    models: Mapping[str, ModelAudit]
    baseline: ModelAudit
    ceiling: Scores
    groupings: Mapping[str, Grouping]
    test_votes: int
    test_was_given: bool
    seed: int

    @property
    def splits(self) -> int:
        return len(self.baseline.splits)

    @property
    def divisions(self) -> list[str]:
        """The attributes with a group that was scored, and that is not simply everyone."""
        everyone = len(self.consultation.participants)
        return [name for name, each in self.groupings.items() if (each.sizes < everyone).any()]

    @property
    def findings(self) -> list[Finding]:
        """What the figures say, in a few sentences."""
        return findings(self)

    def _dict(self) -> dict[str, object]:
        return tables.as_dict(self)

    def _tables(self) -> Tables:
        return {"scores": lambda: frame_of_rows(tables.HEADER, tables.rows(self))}

    def _summary(self) -> Summary:
        rows = [(name, model.scores) for name, model in self.models.items()]
        rows += [("(baseline)", self.baseline.scores), ("(ceiling)", self.ceiling)]
        figures = (
            [name, *(f"{getattr(scores, key):.3f}".replace("nan", "–") for key in HEADLINE)]
            for name, scores in rows
        )
        return Summary(f"Audit of {self.consultation}", ["Model", *HEADLINE.values()], figures)
