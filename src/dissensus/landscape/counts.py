"""What plain counting says, including Polis's own measure of consensus."""

import numpy as np
from numpy.typing import NDArray

from dissensus.data.consultation import Consultation
from dissensus.data.votes import AGREE, DISAGREE, NONE, PASS, Grouping

SMALLEST_GROUP = 25
"""The members that an attribute's group needs to be scored, singled out or put on a page."""

_CHANCE_OF_AGREEING_THROUGHOUT = 0.01


def everyone(consultation: Consultation) -> Grouping:
    """All participants as one group."""
    return Grouping(("everyone",), np.zeros(len(consultation.participants), np.int32))


def count_votes(consultation: Consultation, grouping: Grouping) -> dict[int, NDArray[np.intp]]:
    """For `AGREE`, `DISAGREE` and `PASS`, how many each group cast on each statement."""
    votes, shape = consultation.votes, (len(grouping.names), len(consultation.statements))
    group = grouping.group[votes.participant].astype(np.intp)
    cell = group * shape[1] + votes.statement
    return {
        vote: np.bincount(
            cell[(votes.value == vote) & (group != NONE)], minlength=shape[0] * shape[1]
        ).reshape(shape)
        for vote in (AGREE, DISAGREE, PASS)
    }


def group_informed_consensus(consultation: Consultation, grouping: Grouping) -> NDArray[np.float64]:
    """Polis's score: the product over groups of (agrees + 1) / (votes + 2), passes included.

    >>> votes = Consultation.from_matrix([[1]] * 3 + [[-1]] + [[0]] * 6)
    >>> group_informed_consensus(votes, everyone(votes)).tolist() == [4 / 12]
    True
    """
    counts = count_votes(consultation, grouping)
    return np.asarray(np.prod((counts[AGREE] + 1) / (sum(counts.values()) + 2), axis=0))


def agreeing_with_everything(consultation: Consultation) -> NDArray[np.bool_]:
    """Who agreed with all that they saw, on statements where doing so by chance is unlikely."""
    votes, people = consultation.votes, len(consultation.participants)
    rate = group_informed_consensus(consultation, everyone(consultation))
    log_chance = np.bincount(votes.participant, np.log(rate)[votes.statement], people)
    other_votes = np.bincount(votes.participant[votes.value != AGREE], minlength=people)
    return np.asarray((other_votes == 0) & (log_chance < np.log(_CHANCE_OF_AGREEING_THROUGHOUT)))
