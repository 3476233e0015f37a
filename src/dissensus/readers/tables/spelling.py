"""Names whose spelling may have split one in two, or merged two into one."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches

import numpy as np
import polars as pl

from dissensus.data.answers import Positions
from dissensus.hints import Answer, Option, Shareable
from dissensus.readers.reading import Reading
from dissensus.readers.tables.table import Table, plain
from dissensus.wording import listing

_ROUNDED_ID = r"^\d[.,]\d{1,5}E\+1\d$"
_SUFFIX = re.compile(r"\s*(\([^()]*\)|\[[^\[\]]*\]|[*†^@/|:]+\s*[\d.]*)$")
_CODE = re.compile(r"\d+|\b\w\b")  # as in "Route 12" or "Plan B", where another is no slip
_MOST_RENAMED = 40
_COMMONER = 10  # a name is used so many times as often as a slip for it, or more
_MOST_SLIPS_SOUGHT, _MOST_MEANT, _LONGEST_SLIP = 100, 200, 100


def check_spelling(
    table: Table, reading: Reading, names: Sequence[str], who: Positions, partner: Positions | None
) -> None:
    """ "Ann" and "ann" are two names only if they ever meet the same partner.

    One voter scored both, say. `who` and `partner` hold the two sides of each meeting; without a
    `partner`, two names meet in a row, and `who` holds one column after the other.
    """
    spelled = pl.Series(names, dtype=pl.String)
    for name in spelled.filter(spelled.str.contains(_ROUNDED_ID)).head(1):
        cause = f"{name!r} looks like a long id that a spreadsheet has rounded"
        raise table.error(cause, "Use the file as it was downloaded", _row_with(table, name))
    if reading.options.keep_case or not _may_have_twins(spelled):
        return
    if twins := _twins(names, who, partner, plain):
        text = "differ only in letter case, spacing or a full stop"
        _ask(table, reading, twins, text, Option("keep_case", True))


def check_suffixes(
    table: Table, reading: Reading, names: Sequence[str], who: Positions, partner: Positions
) -> None:
    """The same for candidates such as "Oak" and "Oak (5931)", which no ballot lists together."""
    known = set(names)

    def stem(name: str) -> str:
        found = _SUFFIX.search(name[-100:])
        bare = name.removesuffix(found[0]) if found else name
        coded = found and re.fullmatch(r"[^a-z]*\d[^a-z]*", found[1].lower()) and "(" not in name
        return bare if bare and (bare in known or coded) and not reading.kept(name) else name

    if twins := _twins(names, who, partner, stem):
        longer = [name for family in twins for name in family if stem(name) != name]
        twins = [[*dict.fromkeys([stem(family[0]), *family])] for family in twins]
        _ask(table, reading, twins, "differ only by a suffix", Option("keep", longer))


def note_slips(
    reading: Reading, names: Sequence[str], who: Positions, ballot: Positions | None = None
) -> None:
    """Point out rare names that are spelled like common ones, and share no `ballot` with them.

    Without ballots they are classes, whose names are short, so that a slip changes more of one.
    """
    noun, likeness = ("classes", 0.65) if ballot is None else ("names", 0.8)
    uses = np.bincount(who, minlength=len(names))
    order = np.argsort(uses, kind="stable")
    common = {names[n]: n for n in order[-_MOST_MEANT:]}
    codes = {name: _CODE.findall(name) for name in common}
    found: dict[str, str] = {}
    for rare in sorted(order[uses[order] > 0][:_MOST_SLIPS_SOUGHT]):
        code, least = _CODE.findall(names[rare]), _COMMONER * uses[rare]
        meant = [name for name, n in common.items() if uses[n] >= least and codes[name] == code]
        for near in get_close_matches(names[rare][:_LONGEST_SLIP], meant, 1, likeness):
            if ballot is None or common[near] not in who[np.isin(ballot, ballot[who == rare])]:
                found[names[rare]] = near
    if found:
        pairs = listing(f"{rare!r} like {common!r}" for rare, common in found.items())
        note = f"Kept rare {noun} that are spelled like common ones: {pairs}."
        merged = Option("rename", dict([*found.items()][:6]))
        reading.notes.append(Shareable(note, "If they are slips, add ", merged, "."))


def _may_have_twins(names: pl.Series) -> bool:
    """A quick look, which errs towards yes."""
    if names.str.len_bytes().sum() > names.str.len_chars().sum():
        return len(set(map(plain, names))) < len(names)
    bare = names.str.to_lowercase()
    if names.str.contains(r"\s\s|[^\S ]|\.$").any():
        bare = bare.str.replace_all(r"[\s.]", "")
    return bare.n_unique() < len(names)


def _twins(
    names: Sequence[str], who: Positions, partner: Positions | None, fold: Callable[[str], str]
) -> list[list[str]]:
    """The families of names that fold alike and never meet, each with its commonest first."""
    family = np.unique([fold(name) for name in names], return_inverse=True)[1]
    involved = (np.bincount(family)[family] > 1)[who] if len(names) else who[:0]
    if not involved.any():
        return []
    partner = np.arange(len(who)) % (len(who) // 2) if partner is None else partner
    who, partner = who[involved], partner[involved]
    meetings = pl.DataFrame({"family": family[who], "who": who, "partner": partner}).unique()
    apart = meetings.group_by("family").agg(pl.len() == pl.n_unique("partner")).filter("len")
    uses = np.bincount(who, minlength=len(names))
    return [
        [names[n] for n in sorted(np.flatnonzero(family == each).tolist(), key=lambda n: -uses[n])]
        for each in sorted(apart["family"])[: _MOST_RENAMED + 1]
    ]


def _ask(table: Table, reading: Reading, twins: list[list[str]], how: str, keep: Option) -> None:
    merged = {name: usual for usual, *others in twins for name in others}
    answers = [Answer("The names are different", (keep,))]
    if len(merged) <= _MOST_RENAMED:
        answers.insert(0, Answer("The names are the same", (Option("rename", merged),)))
    more = ", as do others" if twins[1:] else ""
    row = _row_with(table, twins[0][-1])
    reading.doubt(
        f"{listing(map(repr, sorted(twins[0])))} {how}{more}. Are they the same?",
        *answers,
        line=None if row is None else int(table.lines[row]),
    )


def _row_with(table: Table, name: str) -> int | None:
    among_others = rf"(^|[>=;]\s*){pl.escape_regex(name[:1000])}(\s*[>=;]|$)"  # as in "A > B"
    holding = table.cells.select(pl.any_horizontal(pl.all().str.contains(among_others)))
    return next(iter(holding.to_series().arg_true()), None)
