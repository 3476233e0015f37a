"""The result of `consult`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from dissensus.data.consultation import Consultation
from dissensus.data.votes import Grouping, in_natural_order
from dissensus.landscape import tables
from dissensus.landscape.approval import Approval
from dissensus.landscape.attributes import AttributeFinding
from dissensus.landscape.blocks import Block
from dissensus.landscape.counts import everyone, group_informed_consensus
from dissensus.landscape.disclosure import Division
from dissensus.landscape.exposure import NotAsked
from dissensus.landscape.findings import Difference, Findings
from dissensus.landscape.groups import OpinionGroups
from dissensus.landscape.profiles import Portrait
from dissensus.landscape.slate import Slate
from dissensus.landscape.themes import Theme
from dissensus.ranking.standings import Standings
from dissensus.results import FrozenDict, Result, Summary, Tables
from dissensus.wording import counted, percent

if TYPE_CHECKING:
    from dissensus.landscape.changes import Changes
    from dissensus.landscape.population import Population

OPINION_GROUP = "opinion_group"
"""The attribute under which `Landscape.by` holds the opinion groups."""


@dataclass(frozen=True, eq=False, repr=False)
class Landscape(Result):
    """What participants think. Arrays follow `consultation.statements` or `.participants`.

    Its tables are "statements", "participants", "slate", "themes" and "profiles".
    A population adds "population" and "weights", and an earlier time "changes".

    Attributes:
        consultation: The votes.
        approval: Everybody's votes on each statement, and its estimated approval.
        by: The same by attribute, then by group.
        groups: The opinion groups, the map, and how firm they are.
        differences: By opinion group, its approval minus that of the others.
        findings: The statements that are common ground, divisive or distinctive.
        among_asked: The same among those who were asked, for statements that a part of the
            participants was not asked and that have no verdict for everybody.
        attributes: Whether each attribute matters, and what could be tested.
        divisions: Which of each attribute's groups a report for sharing may show.
        not_asked: The parts of the participants that saw none of some statements.
        blocks: The blocks of near-identical ballots.
        standings: The statements' ranks by approval.
        alternatives: What another number of groups would have found.
        yea_sayers: The participants who agreed with everything, against the odds.
        converged: Whether the model's estimates had settled.
        slate: The statements that speak for everybody in proportion.
        themes: The statements by subject. There are none without texts.
        rewordings: By the id of an idea's most voted wording, those of its other wordings.
        portraits: By opinion group, who is in it and which statements mark it.
        population: What can be said of a population, if one was given.
        changes: What has changed since an earlier time, if one was given.
    """

    _report = "consult"

    consultation: Consultation
    approval: Approval
    by: Mapping[str, Mapping[str, Approval]]
    groups: OpinionGroups
    differences: Mapping[str, Difference]
    findings: Findings
    among_asked: Findings
    attributes: Mapping[str, AttributeFinding]
    divisions: Mapping[str, Division]
    not_asked: tuple[NotAsked, ...]
    blocks: tuple[Block, ...]
    standings: Standings
    alternatives: Mapping[int, Findings]
    yea_sayers: tuple[str, ...]
    converged: bool
    slate: Slate | None = None
    themes: tuple[Theme, ...] = ()
    rewordings: Mapping[str, tuple[str, ...]] = field(default_factory=FrozenDict)
    portraits: Mapping[str, Portrait] = field(default_factory=FrozenDict)
    population: "Population | None" = None
    changes: "Changes | None" = None

    @property
    def by_group(self) -> Mapping[str, Approval]:
        """Approval in each opinion group; empty when there are no distinct groups."""
        return self.by.get(OPINION_GROUP, {})

    @property
    def members(self) -> dict[str, tuple[str, ...]]:
        """The ids of each opinion group's members."""
        ids, group = self.consultation.participants, self.groups.grouping.group
        return {
            name: tuple(ids[position] for position in np.flatnonzero(group == index))
            for index, name in enumerate(self.groups.names)
        }

    @property
    def questions(self) -> dict[str | None, tuple[str, ...]]:
        """The statements' ids under each question in turn, or all under `None`."""
        under: dict[str | None, list[str]] = {}
        for id_, about in zip(self.consultation.statements, self.consultation.details, strict=True):
            under.setdefault(about.question, []).append(id_)
        asked = [*self.consultation.source.questions, *in_natural_order(filter(None, under)), None]
        return {name: tuple(under[name]) for name in asked if name in under}

    @cached_property
    def position(self) -> Mapping[str, int]:
        """By a statement's id, its place in the arrays."""
        return FrozenDict({id_: at for at, id_ in enumerate(self.consultation.statements)})

    @cached_property
    def theme_of(self) -> Mapping[str, str]:
        """By a statement's id, the name of its theme."""
        return FrozenDict({id_: theme.name for theme in self.themes for id_ in theme.statements})

    @cached_property
    def wordings(self) -> Mapping[str, tuple[str, ...]]:
        """By the id of any statement that was put in several ways, the ids of them all."""
        ideas = ((lead, *rest) for lead, rest in self.rewordings.items())
        return FrozenDict({id_: idea for idea in ideas for id_ in idea})

    def each_idea_once(self, ids: Iterable[str]) -> tuple[str, ...]:
        """These statements, without any that rewords an earlier one."""
        first: dict[str, str] = {}
        for id_ in ids:
            first.setdefault(self.wordings.get(id_, (id_,))[0], id_)
        return tuple(first.values())

    def verdicts(self) -> dict[str, str]:
        """By id, what can be said of a statement: for everybody, or else among those asked."""
        partial = self.among_asked.verdicts().items()
        return {
            id_: f"{verdict} among those asked" for id_, verdict in partial
        } | self.findings.verdicts()

    @property
    def polis_consensus(self) -> NDArray[np.float64]:
        """Polis's group-informed consensus, on these groups or else on everyone as one group."""
        return group_informed_consensus(self.consultation, self._polis_grouping)

    @property
    def polis_consensus_mean(self) -> NDArray[np.float64]:
        """Its geometric mean over the groups, which does not fall as groups are added."""
        return self.polis_consensus ** (1 / len(self._polis_grouping.names))

    @property
    def _polis_grouping(self) -> Grouping:
        return self.groups.grouping if self.groups.names else everyone(self.consultation)

    def _dict(self) -> dict[str, object]:
        return tables.as_dict(self)

    def _tables(self) -> Tables:
        return tables.tables(self)

    def _summary(self) -> Summary:
        count = len(self.groups.names)
        groups = counted(count, "opinion group") if count else "no opinion groups found"
        header = ("statement", "approval", "95% interval", "finding", "text")
        return Summary(f"{self.consultation}; {groups}", header, self._rows())

    def _rows(self) -> Iterator[tuple[str, ...]]:
        """The statements that have enough votes, best supported first."""
        overall, verdicts = self.approval, self.verdicts()
        for at in np.argsort(-overall.low, kind="stable"):
            id_, text = self.consultation.statements[at], self.consultation.details[at].text
            if id_ not in self.findings.too_few_votes:
                bounds = f"{percent(overall.low[at])}–{percent(overall.high[at])}"
                finding = verdicts.get(id_, "")
                yield id_, percent(overall.estimate[at]), bounds, finding, (text or "")[:70]
