"""What the real votes say, worked out once for every model and split. No model sees it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from dissensus.auditing.communities import Communities, find_communities
from dissensus.data.consultation import Consultation
from dissensus.data.votes import Grouping, Votes
from dissensus.landscape.counts import SMALLEST_GROUP, everyone
from dissensus.landscape.groups import find_groups

OPINION_GROUPS = "opinion groups"


@dataclass(frozen=True, eq=False)
class GroundTruth:
    votes: Votes  # every agree and disagree, held out or not
    groupings: Mapping[str, Grouping]  # with only the groups that are large enough
    languages: Grouping  # of statements, not participants
    communities: Communities

    @classmethod
    def of(cls, consultation: Consultation, seed: int = 0) -> Self:
        votes = consultation.votes.without_passes()
        groupings = large_groups(consultation, seed)
        languages = Grouping.from_labels([about.language for about in consultation.details])
        return cls(votes, groupings, languages, find_communities(votes, consultation.shape))


def large_groups(consultation: Consultation, seed: int) -> dict[str, Grouping]:
    """By attribute. Opinion groups stand in where no attribute has a group that is large enough."""
    groupings = {name: _large(groups) for name, groups in consultation.attributes.items()}
    if not any(grouping.names for grouping in groupings.values()):
        found = find_groups(consultation, min_size=SMALLEST_GROUP, seed=seed).grouping
        groupings[OPINION_GROUPS] = found if found.names else _large(everyone(consultation))
    return groupings


def _large(grouping: Grouping) -> Grouping:
    return grouping.only(grouping.sizes >= SMALLEST_GROUP)
