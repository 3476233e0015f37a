"""What a page may say of demographic groups.

A small group has no figures of its own. Nor may they be had by subtracting the large groups from
the total, so those have rounded sizes, and estimates but no counts of votes.
"""

from dissensus.landscape.approval import Approval
from dissensus.landscape.result import OPINION_GROUP, Landscape

SMALLEST_GROUP = 25


def showable(landscape: Landscape) -> dict[str, dict[str, Approval]]:
    """By attribute, the groups that are large enough. An attribute with none is left out."""
    large = {
        attribute: {name: group for name, group in groups.items() if group.size >= SMALLEST_GROUP}
        for attribute, groups in landscape.by.items()
        if attribute != OPINION_GROUP
    }
    return {attribute: groups for attribute, groups in large.items() if groups}


def about(size: int) -> str:
    """
    >>> about(25), about(1234)
    ('about 30', 'about 1,230')
    """
    return f"about {(size + 5) // 10 * 10:,}"
