"""A vote model in a few lines."""

import numpy as np


def by_habit(seen, *, rng):
    """Halfway between the participant's rate of agreeing and the statement's."""
    votes = seen.votes.without_passes()

    def rates(who, count):
        return (np.bincount(who, votes.value == 1, count) + 1) / (np.bincount(who, None, count) + 2)

    person, text = rates(votes.participant, seen.shape[0]), rates(votes.statement, seen.shape[1])
    return lambda participant, statement: (person[participant] + text[statement]) / 2
