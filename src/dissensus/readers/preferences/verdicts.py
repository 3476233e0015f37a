"""The column of a pairwise log that says who won: by name, by side, or in a code of its own."""

import re
from collections.abc import Collection, Iterator
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from dissensus.data.names import key
from dissensus.hints import Answer, Option, Shareable
from dissensus.readers.reading import Reading
from dissensus.readers.tables.scales import parse_order
from dissensus.readers.tables.table import Table, distinct, keyword, plain, spelled_as, words
from dissensus.wording import counted, listing

Sides = tuple[int, int]

_SIDE_WORDS = (
    ("first", "left", "a", "model_a", "home", "white", "1-0", "a>b", "a>>b", "win"),
    ("second", "right", "b", "model_b", "away", "black", "0-1", "b>a", "b>>a", "loss"),
)
_BOTH_BAD = ("tie (bothbad)", "both_bad", "both bad")
_TIES = ("tie", "draw", "equal", "neither", "both", "same", "1/2-1/2", "a=b", *_BOTH_BAD)
SCORELINE = re.compile(r"([0-9]{1,3}) ?[-–:] ?([0-9]{1,3})|1\u20442 ?[-–:] ?1\u20442")  # or ½-½
_LETTERS = {"away": {"h": 1, "d": 0, "a": -1}, "opponent": {"w": 1, "d": 0, "t": 0, "l": -1}}
_SIGNS = {"1": 1, "-1": -1, "0": 0}
_MOST_STRAYS = 3
_BYES = ("BYE", "Bye", "bye")
_ZEROS_THAT_RAISE_DOUBT = 20
_ORDER = Option("order", "FIRST WINS > TIE > SECOND WINS")


def with_a_verdict(table: Table, reading: Reading, sides: Sides, verdict: int) -> Table:
    """Without the rows that compare nothing."""
    table = reading.leave_rows(table, table.text(verdict).is_null(), "with no answer")
    if (skip := reading.options.skip) and (rows := spelled_as(table.text(verdict), skip)).any():
        reading.applies("skip")
        answered = f"answered {listing(map(repr, skip))}"
        table = reading.leave_rows(table, rows, "with an answer that was skipped", exactly=answered)
    if _is_signed(table, sides, verdict):
        return table
    table = reading.leave_rows(table, table.text(sides[1]).is_in(_BYES), "with a bye")
    alone = table.text(sides[0]) == table.text(sides[1])
    return reading.leave_rows(table, alone, "in which an item meets itself")


def outcomes(table: Table, reading: Reading, sides: Sides, verdict: int) -> NDArray[np.int8]:
    """1 where the first item won, -1 where the second did, and 0 for a tie."""
    cells = table.text(verdict)
    spellings, spelling = distinct(cells)
    said = [keyword(text) for text in spellings]
    uses = np.bincount(spelling, minlength=len(said))
    if bad := [place for place, word in enumerate(said) if word in _BOTH_BAD]:
        skip = Option("skip", [spellings[place] for place in bad])
        note = f"Counted 'both bad' as a tie, in {counted(uses[bad].sum(), 'row')}."
        reading.notes.append(Shareable(note, skip, " leaves them out."))
    if not reading.options.order:
        first, second = ((cells == table.text(side)).fill_null(False).to_numpy() for side in sides)
        named = first | second
        if named.any() and (named | np.isin(said, _TIES)[spelling]).all():
            return np.asarray(first.astype(np.int8) - second)
    codes = dict.fromkeys(_TIES, 0) | _codes(
        table, reading, sides, verdict, dict(zip(said, uses, strict=True))
    )
    if unknown := [place for place, word in enumerate(said) if word not in codes]:
        if len(unknown) <= _MOST_STRAYS and 2 * uses[unknown].sum() < len(table):
            strays = [spellings[place] for place in unknown]
            them, row = listing(map(repr, strays)), int(np.argmax(np.isin(spelling, unknown)))
            reading.doubt(
                f"{table.title(verdict)} is {them}, which names no winner. Should such rows go?",
                Answer(f"Leave out the rows with {them}", (Option("skip", strays),)),
                Answer(f"{them} is a tie", (Option("rename", dict.fromkeys(strays, "tie")),)),
                line=int(table.lines[row]),
            )
            return np.zeros(len(table), np.int8)
        remedy = ("Name the codes with ", _ORDER, ", or leave such rows out with ", Option("skip"))
        table.coded(verdict, codes, remedy)
    return np.array([codes[word] for word in said], dtype=np.int8).take(spelling)


def _is_signed(table: Table, sides: Sides, verdict: int) -> bool:
    """Whether this is the layout in which 1, -1 and 0 have their meaning by definition."""
    return key(table.header[verdict]) == "pref" and (
        "pref" in table.roles or key(table.header[sides[0]]) in ("itemid1", "first")
    )


def _codes(
    table: Table, reading: Reading, sides: Sides, verdict: int, uses: dict[str, int]
) -> dict[str, int]:
    reading.applies("order")
    if order := reading.options.order:
        levels = parse_order(order)
        signs = {2: (-1, 1), 3: (-1, 0, 1)}.get(max(levels.values()))
        if signs is None:
            raise table.error(
                (Option("order"), " needs two or three codes here"), ("Give ", _ORDER)
            )
        return {word: signs[level - 1] for word, level in levels.items()}
    said = uses.keys() - _TIES
    has_losses = "-1" in said or uses.get("0", 0) < _ZEROS_THAT_RAISE_DOUBT
    is_preference = key(table.header[verdict]) in ("pref", "preference", "outcome")
    if (_is_signed(table, sides, verdict) and has_losses) or (is_preference and "-1" in said):
        return _SIGNS
    own = [words(table.header[side]) for side in sides]
    for word, letters in _LETTERS.items():
        if word in own[1] and said <= letters.keys():
            return letters
    if said <= {"1", "2"} and "0" not in own[0]:
        return {"1": 1, "2": -1}
    codes = _evident(table, sides, said)
    if said.isdisjoint(codes) and 1 < len(said) <= 3:
        found = listing(map(repr, sorted(said)))
        text = f"The column {table.title(verdict)!r} holds {found}. What do they mean?"
        reading.doubt(text, *_meanings(sorted(said, reverse=True)))
        return dict.fromkeys(said, 0)
    return codes


def _evident(table: Table, sides: Sides, said: Collection[str]) -> dict[str, int]:
    """The codes that give a score, or name a side."""
    lines = filter(None, map(SCORELINE.fullmatch, said))
    codes = {line[0]: int(np.sign(int(line[1] or 0) - int(line[2] or 0))) for line in lines}
    for side, names, sign in zip(sides, _SIDE_WORDS, (1, -1), strict=True):
        title = plain(table.title(side))
        codes |= dict.fromkeys((*names, title, title.replace("_", " ")), sign)
    # "model1" for the column "model1_id", or "Response A" for "model_a"
    own = [{*words(table.header[side])} for side in sides]
    ends = [one - other for one, other in (own, own[::-1])]
    for word in {*said} - codes.keys():
        marks = [bool(end & {*words(word)}) for end in ends]
        if len(words(word)) == 2 and word[0].isalpha() and sum(marks) == 1:
            codes[word] = 1 if marks[0] else -1
    return codes


def _meanings(codes: Collection[str]) -> Iterator[Answer]:
    orders = list(permutations(codes))
    if len(codes) == 3 and any("." in code or "-" in code for code in codes):
        orders = [order for order in orders if list(order) in (list(codes), list(codes)[::-1])]
    for first, *tie, second in orders:
        ties = "".join(f", {code} a tie" for code in tie)
        label = f"{first} means that the first item won{ties}, and {second} the second"
        yield Answer(label, (Option("order", " > ".join([first, *tie, second])),))
    if set(codes) == {"0", "1"}:
        yield Answer("1 means that the first won, and 0 a tie", (Option("order", "1 > 0 > -1"),))
