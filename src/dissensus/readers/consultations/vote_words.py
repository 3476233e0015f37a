"""The words for a vote that need no explaining."""

from collections.abc import Collection

from dissensus.data.votes import AGREE, DISAGREE, PASS
from dissensus.readers.tables.numbers import BLANKS
from dissensus.readers.tables.scales import NO_OPINION, closest_scale, unnumbered

NO_VOTE = 9
_SIDES = {1: AGREE, 0: PASS, -1: DISAGREE}


def _folded(*tops: str) -> dict[str, int]:
    """The scales that have these words, with each half as one vote and the middle as a pass."""
    scales = [closest_scale({top}) for top in tops]
    return {
        word: _SIDES[(level > scale["neutral"]) - (level < scale["neutral"])]
        for scale in scales
        for word, level in scale.items()
    }


AGREEMENT = _folded("agree", "support", "stimme zu", "d'accord", "de acuerdo") | {"pass": PASS}
YES_OR_NO = _folded("yes") | {"pass": PASS}
NO_SIDE = dict.fromkeys(NO_OPINION, PASS) | dict.fromkeys({*BLANKS} - {"none"}, NO_VOTE)


def votes_of(said: Collection[str]) -> dict[str, int]:
    """What some of a file's words mean. A stray "maybe" among other votes means nothing.

    >>> votes_of(["2 - tend to agree", "don't know", "maybe"]), votes_of(["yes", "maybe"])
    ({'2 - tend to agree': 1, "don't know": 0}, {'yes': 1, 'maybe': 0})
    """
    bare = {word: unnumbered(word) for word in said}
    sides = {word for word in bare.values() if AGREEMENT.get(word) or word in ("1", "-1")}
    is_yes_or_no = not sides and not {"yes", "no"}.isdisjoint(bare.values())
    known = (YES_OR_NO if is_yes_or_no else AGREEMENT) | NO_SIDE
    return {word: known[own] for word, own in bare.items() if own in known}
