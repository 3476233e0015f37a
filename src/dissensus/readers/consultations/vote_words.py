"""The words for a vote that need no explaining."""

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
YES_OR_NO = _folded("yes")
NO_SIDE = dict.fromkeys(NO_OPINION, PASS) | dict.fromkeys({*BLANKS} - {"none"}, NO_VOTE)
_KNOWN = AGREEMENT | YES_OR_NO | NO_SIDE


def vote_of(word: str) -> int | None:
    """
    >>> vote_of("2 - tend to agree"), vote_of("don't know"), vote_of("n/a"), vote_of("blue")
    (1, 0, 9, None)
    """
    return _KNOWN.get(unnumbered(word))
