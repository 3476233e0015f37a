"""The slate, the themes and the groups' profiles as parts of a consultation's dict and tables."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from dissensus.landscape.themes import Theme
from dissensus.results import Tables, frame, frame_of_rows

if TYPE_CHECKING:
    import polars as pl

    from dissensus.landscape.result import Landscape

Columns = dict[str, Iterable[Any]]


def statement_columns(landscape: "Landscape") -> Columns:
    seats = {id_: seat for seat, id_ in enumerate(_seated(landscape), 1)}
    leads = {id_: lead for lead, rest in landscape.rewordings.items() for id_ in rest}
    columns: dict[str, Mapping[str, object]]
    columns = {"slate_seat": seats, "theme": landscape.theme_of, "rewording_of": leads}
    ids = landscape.consultation.statements
    return {name: [known.get(id_) for id_ in ids] for name, known in columns.items()}


def as_dict(landscape: "Landscape") -> dict[str, object]:
    about = landscape.slate and {
        name: value for name, value in vars(landscape.slate).items() if name != "statements"
    }
    return {
        "slate": _seated(landscape),
        "about_slate": about,
        "themes": [vars(theme) for theme in landscape.themes],
        "rewordings": landscape.rewordings,
    }


def tables(landscape: "Landscape") -> Tables:
    return {
        "slate": lambda: frame(_slate(landscape)),
        "themes": lambda: frame(_themes(landscape)),
        "profiles": lambda: _profiles(landscape),
    }


def _seated(landscape: "Landscape") -> tuple[str, ...]:
    return landscape.slate.statements if landscape.slate else ()


def _slate(landscape: "Landscape") -> Columns:
    ids, consultation, overall = _seated(landscape), landscape.consultation, landscape.approval
    chosen = [landscape.position[id_] for id_ in ids]
    speaks_for = landscape.slate.speaks_for if landscape.slate else {}
    return {
        "statement": ids,
        "text": [consultation.details[at].text for at in chosen],
        "approval": overall.estimate[chosen].round(4),
        "low": overall.low[chosen].round(4),
        "high": overall.high[chosen].round(4),
        "speaks_for": [", ".join(speaks_for[id_]) or None for id_ in ids],
    }


def _themes(landscape: "Landscape") -> Columns:
    themes = landscape.themes
    columns = {each.name: [getattr(theme, each.name) for theme in themes] for each in fields(Theme)}
    return {**columns, "statements": [len(theme.statements) for theme in themes]}


def _profiles(landscape: "Landscape") -> "pl.DataFrame":
    rows = (
        (name, attribute, *cell)
        for name, portrait in landscape.portraits.items()
        for attribute, shares in portrait.profile.items()
        for cell in shares.items()
    )
    return frame_of_rows(["opinion_group", "attribute", "group", "share"], rows)
