"""The plain table: `participant,statement,vote`, with optional columns about the statement."""

import re
from collections.abc import Collection
from itertools import permutations

import numpy as np

from dissensus.data.votes import DISAGREE, PASS
from dissensus.hints import Answer, Option
from dissensus.readers.consultations.export import Export, marked, vote_log
from dissensus.readers.consultations.statements import describe
from dissensus.readers.consultations.vote_words import NO_SIDE, votes_of
from dissensus.readers.tables.contents import sample_of
from dissensus.readers.tables.scales import better_end, can_be_ordered, closest_scale
from dissensus.readers.tables.status import TRUTH
from dissensus.readers.tables.table import Table, keyword
from dissensus.wording import listing

PARTICIPANT = ("participant", "participant-id", "voter", "voter-id")
STATEMENT = ("statement", "statement-id")
VOTE_WORDS = frozenset({"1", "-1", "0", "agree", "disagree", "pass", "neutral"})

_ZEROS_THAT_RAISE_DOUBT = 20


def read_plain_votes(table: Table, agree: int) -> Export:
    rows = len(table)
    if (inferred := table.find("inferred")) is not None:
        table = table.where(~marked(table, inferred, TRUTH, "Expected true or false"))
        if not len(table):
            raise table.error("every vote is marked as inferred", "Give the votes that were cast")
    participant, statement = _column(table, *PARTICIPANT), _column(table, *STATEMENT)
    is_a_scale = _check_words(table, _column(table, "vote"))
    votes = vote_log(table, participant, statement, table.find("timestamp", "time"), agree)
    # Read as passes, the zeros of a yes/no table would make every statement unanimous.
    cells = table.text(table.require("vote"))
    zeros = 0 if DISAGREE in votes["vote"] else (cells.cast(float, strict=False) == 0).sum()
    if zeros >= _ZEROS_THAT_RAISE_DOUBT:
        raise table.ask(
            f"{zeros:,} votes are 0 and none is {-agree}. Does 0 mean disagree or pass?",
            Answer("0 means disagree", (Option("order", f"{agree} > 0"),)),
            Answer("0 is a pass", (Option("order", f"{agree} > 0 > {-agree}"),)),
        )
    details = describe(table, votes["statement"])
    kind = "a table of votes" + ", each half of the scale as one answer" * is_a_scale
    return Export(kind, table.name, votes, details, inferred=rows - len(table))


def _column(table: Table, role: str, *other_names: str) -> int:
    if (found := table.find(role, *other_names)) is not None:
        return found
    taken = [table.find(*names) for names in (PARTICIPANT, STATEMENT, ["vote"])]
    titles = [table.title(column) for column in range(len(table.header)) if column not in taken]
    if len(titles) < taken.count(None):
        return table.require(role)
    raise table.ask(
        f"There is no column {role!r}. Which column holds the {role}s?",
        *(Answer(f"{t!r} holds the {role}s", (Option("columns", {role: t}),)) for t in titles),
    )


def _check_words(table: Table, column: int) -> bool:
    """Whether the votes are on a known scale of more than three steps. Ask about any other scale,
    or words of the file's own. The odd stray cell is an error of its row."""
    said = set(map(keyword, sample_of(table.text(column))))
    if said <= VOTE_WORDS:
        return False
    said = set(map(keyword, table.text(column).unique().drop_nulls().head(100)))
    said -= NO_SIDE.keys()
    known = votes_of(said)
    if not (strange := said - VOTE_WORDS - known.keys()):
        return sum(vote != PASS for vote in known.values()) > 2
    answers = _folded(said) or (_orders(said) if len(said - VOTE_WORDS) > 1 else [])
    text = f"The votes are {listing(map(repr, sorted(said)), most=11)}"
    if answers and len(said) < 12:
        raise table.ask(f"{text}. Which mean agree, pass and disagree, in that order?", *answers)
    if 2 < len(strange) < 12:
        order = Option("order", "love it = like it > not sure > dislike it")
        raise table.error(text, ("Say which mean agree, pass and disagree, as in ", order))
    return False


def _orders(said: Collection[str]) -> list[Answer]:
    """Of two or three words. A yes comes first and a no last."""
    orders = permutations(sorted(said)) if len(said) < 4 and can_be_ordered(said) else ()
    likeliest = sorted(orders, key=lambda each: TRUTH.get(each[-1], 0.5) - TRUTH.get(each[0], 0.5))
    return [Answer(order, (Option("order", order),)) for order in map(" > ".join, likeliest)]


def _folded(said: Collection[str]) -> list[Answer]:
    """The two halves of a scale, and its middle as a pass."""
    scale = closest_scale(said)
    numbers = {word: int(found[0]) for word in said if (found := re.match(r"[1-9]\d?\b", word))}
    if {*said} <= scale.keys() and "neutral" in scale:
        sides, signs = {word: scale[word] - scale["neutral"] for word in said}, [1]
    elif len(numbers) == len(said) > 3 and can_be_ordered(said):
        top = max(numbers.values())
        sides = {word: 2 * number - top - 1 for word, number in numbers.items()}
        signs = {"higher": [1], "lower": [-1], None: [1, -1]}[better_end(said)]
    else:
        return []
    agree, middle, disagree = (
        " = ".join(sorted(word for word in said if np.sign(sides[word]) == side))
        for side in (1, 0, -1)
    )
    orders = [" > ".join(filter(None, [agree, middle, disagree][::sign])) for sign in signs]
    return [Answer(order, (Option("order", order),)) for order in orders if agree and disagree]
