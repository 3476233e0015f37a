"""The slate and the themes as parts of a consultation's dict and tables."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from dissensus.data.votes import locate
from dissensus.results import Tables, frame

if TYPE_CHECKING:
    from dissensus.landscape.result import Landscape

Columns = dict[str, Iterable[Any]]


def statement_columns(landscape: "Landscape") -> Columns:
    seats = {id_: seat for seat, id_ in enumerate(_seated(landscape), 1)}
    return {"slate_seat": [seats.get(id_) for id_ in landscape.consultation.statements]}


def as_dict(landscape: "Landscape") -> dict[str, object]:
    about = landscape.slate and {
        name: value for name, value in vars(landscape.slate).items() if name != "statements"
    }
    return {"slate": _seated(landscape), "about_slate": about}


def tables(landscape: "Landscape") -> Tables:
    return {"slate": lambda: frame(_slate(landscape))}


def _seated(landscape: "Landscape") -> tuple[str, ...]:
    return landscape.slate.statements if landscape.slate else ()


def _slate(landscape: "Landscape") -> Columns:
    ids, consultation, overall = _seated(landscape), landscape.consultation, landscape.approval
    chosen = locate(ids, consultation.statements)
    speaks_for = landscape.slate.speaks_for if landscape.slate else {}
    return {
        "statement": ids,
        "text": [consultation.details[at].text for at in chosen],
        "approval": overall.estimate[chosen].round(4),
        "low": overall.low[chosen].round(4),
        "high": overall.high[chosen].round(4),
        "speaks_for": [", ".join(speaks_for[id_]) or None for id_ in ids],
    }
