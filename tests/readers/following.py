"""Running the command as a user would: taking its advice, and reading off the ranking."""

import shlex
from itertools import pairwise


def suggestions(outcome):
    """Each whole command in an error message, as arguments, by the answer that it gives."""
    lines = outcome.err.splitlines()
    return {
        above.removesuffix(":"): shlex.split(line)[1:]
        for above, line in pairwise(lines)
        if line.startswith("  dissensus ")
    }


def borda(outcome):
    """As "A > B = C"."""
    return " > ".join(" = ".join(sorted(tier)) for tier in outcome.json["tiers"])
