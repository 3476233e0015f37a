"""The library's options and roles in the words of the app's screens."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from dissensus.app.jobs import Job, settings_for
from dissensus.app.reading_settings import READING
from dissensus.hints import Answer, Hinted, Option, Phrase, Spelling, spelled
from dissensus.interpretation import LEFT_OUT
from dissensus.wording import listing, ordinal

if TYPE_CHECKING:
    from dissensus.readers.inspection import Kind

_ROLES = {
    **dict.fromkeys(LEFT_OUT, "left out"),
    "rating": "score",
    "count": "number of voters",
    "first": "first of a pair",
    "second": "second of a pair",
    "pref": "side preferred (1 or −1)",
    "ballot": "whole ballot",
    "best": "best of a set",
    "worst": "worst of a set",
    "timestamp": "time",
    "filter": "chooses the rows",
}


def role_name(role: str) -> str:
    """
    >>> role_name("rank2"), role_name("unused"), role_name("voter")
    ('2nd choice', 'Left out', 'Voter')
    """
    if place := re.fullmatch(r"rank(\d+)", role):
        return f"{ordinal(int(place[1]))} choice"
    return _ROLES.get(role, role).capitalize()


def role_given(correction: Answer) -> str | None:
    """The role that a correction gives its column, if that is what it does."""
    roles = correction.options[0].value
    return role_name(next(iter(roles))) if isinstance(roles, Mapping) else None


def spelling(kind: "Kind", job: Job | None = None) -> Spelling:
    """An option as the setting or download that stands for it, or else as the command's.

    >>> spell = spelling("preferences")
    >>> spell(Option("unranked", "last")), spell(Option("why"))
    ('“A blank means: Below all that were marked”', "the command's --why")
    """
    settings = settings_for(kind) | {each.name: each for each in (job.every_setting if job else ())}
    files = {table.option: table.label for table in job.tables.values()} if job else {}
    files |= {"csv": job.main_table, "json": "The whole result"} if job else {}

    def spell(option: Option) -> str:
        if (setting := settings.get(option.name)) is None:
            if option.name == "columns":
                return "the buttons above the table's columns"
            known = option.name in files
            return f"“{files[option.name]}”" if known else f"the command's {option.flag()}"
        return f"“{setting.saying(option.value)}”"

    return spell


def remedy_of(note: str, kind: "Kind") -> Answer | None:
    """The one change to the reading that a note's hint spells out, for a button to make.

    >>> note = Hinted("Kept 'dgo'.", "If it is a slip, add ", Option("rename", {"dgo": "dog"}))
    >>> remedy_of(note, "labels").label
    "Read 'dgo' as 'dog'"
    """
    options = [part for part in getattr(note, "hint", ()) if isinstance(part, Option)]
    if len(options) != 1 or (option := options[0]).value is None:
        return None
    pairs = option.value.items() if isinstance(option.value, Mapping) else ()
    if option.name == "rename":
        label = f"Read {listing(f'{old!r} as {new!r}' for old, new in pairs)}"
    elif option.name == "columns":
        label = f"Take {listing(f'{header!r} as the {role}' for role, header in pairs)}"
    else:
        said = (each.saying(option.value) for each in READING[kind] if each.name == option.name)
        label = next(said, "")
    return Answer(label, (option,)) if label else None


def in_words(text: Phrase, spell: Spelling) -> str:
    """With any hint that a note has."""
    parts = [text, text.hint] if isinstance(text, Hinted) else [text]
    sentences = [
        (said[:1].upper() + said[1:] if isinstance(part[0], Option) else said)
        for part in parts
        if (said := spelled(part, spell))
    ]
    return " ".join(sentences)
