"""The table of all statements. Its texts are in the HTML; its script adds the groups."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

import numpy as np
from numpy.typing import NDArray

from dissensus.landscape.approval import Approval
from dissensus.landscape.findings import MIN_VOTES, outweighed_by_passes
from dissensus.landscape.result import Landscape
from dissensus.reports.cells import Amount, Cell, interval
from dissensus.reports.document import Block, ForReaders, Note, Section, Sheet, Table, Widget
from dissensus.reports.palette import series_colour
from dissensus.reports.privacy import Shown, about, merged, showable, withheld
from dissensus.reports.statements import heard, positions, said
from dissensus.wording import counted, listing, printable

MOST_ESTIMATES = 450_000
"""Statements times groups. Each takes four bytes of the page."""
_NO_FIGURE = 255
_LONGEST_ID = 8
_DASH = "A dash stands where too few people voted or were asked, or to keep a figure anonymous."


def statement_table(landscape: Landscape) -> Section:
    count = len(landscape.consultation.statements)
    judged = np.ones(count, bool)
    judged[positions(landscape, landscape.findings.too_few_votes)] = False
    order = np.lexsort((-landscape.approval.estimate * judged, ~heard(landscape.approval), ~judged))
    plain = ForReaders(lambda: _tables(landscape, judged, order))
    blocks: list[Block] = [
        Widget("statements", lambda: _widget(landscape, judged, order), [plain]),
        Note(_DASH),
        Note(withheld(landscape)),
        Note(thin) if (thin := thin_statements(landscape)) else None,
    ]
    approval = "approval" if landscape.approval.is_complete else "estimated approval"
    lead = f"The votes cast on {counted(count, 'statement')}, then each one's {approval}."
    return Section("All statements", blocks, lead)


def thin_statements(landscape: Landscape) -> str | None:
    count = len(landscape.findings.too_few_votes)
    subject = counted(count, "statement has", "statements have")
    thin = f"{subject} too few votes to judge (under {MIN_VOTES}, not counting passes)."
    return thin if count else None


def _tags(landscape: Landscape) -> dict[str, str]:
    partly = (id_ for part in landscape.not_asked for id_ in part.statements)
    tags = dict.fromkeys(partly, "not asked of everybody")
    if groups := landscape.by_group:
        names, ids = list(groups), landscape.consultation.statements
        for group, at in np.argwhere(outweighed_by_passes(list(groups.values()))):
            tags[ids[at]] = f"many passes in group {names[group]}"
    return tags | landscape.verdicts()


def _approval(group: Approval, known: NDArray[np.bool_]) -> list[Amount]:
    return list(map(interval, np.where(known, group.estimate, np.nan), group.low, group.high))


def _tables(
    landscape: Landscape, judged: NDArray[np.bool_], order: NDArray[np.intp]
) -> Iterator[Block]:
    def by(groups: Mapping[str, Shown]) -> Table:
        columns = [_approval(it, judged & heard(it) & safe) for it, safe in groups.values()]
        rows: list[list[Cell]] = [
            [said(landscape, at).text, *(cells[at] for cells in columns)] for at in order.tolist()
        ]
        return Table(["Statement", *groups], rows)

    yield _table(landscape, judged, order)
    for attribute, groups in showable(landscape).items():
        yield Sheet(f"By {attribute}", partial(by, groups), merged(landscape, attribute))


def _table(landscape: Landscape, judged: NDArray[np.bool_], order: NDArray[np.intp]) -> Table:
    ids, verdicts = landscape.consultation.statements, _tags(landscape)
    groups = {f"Group {name}": group for name, group in landscape.by_group.items()}
    everyone = {"Everyone": landscape.approval, **groups}
    columns = [_approval(group, judged & heard(group)) for group in everyone.values()]

    def row(at: int) -> list[Cell]:
        one = said(landscape, at)
        votes = one.agree, one.disagree, one.passes
        theme = [landscape.theme_of.get(ids[at])] if landscape.themes else []
        return [one.text, verdicts.get(ids[at]), *votes, *(cells[at] for cells in columns), *theme]

    header = ["Statement", "Finding", "Agree", "Disagree", "Pass", *everyone]
    header += ["Theme"] * bool(landscape.themes)
    return Table(header, [row(at) for at in order.tolist()], main=True)


def _widget(
    landscape: Landscape, judged: NDArray[np.bool_], order: NDArray[np.intp]
) -> dict[str, object]:
    consultation = landscape.consultation
    ids, verdicts = consultation.statements, _tags(landscape)
    approval = _approval(landscape.approval, judged & heard(landscape.approval))
    themes = {theme.name: number for number, theme in enumerate(landscape.themes, 1)}
    rows = [
        {
            "quote": said(landscape, at),
            "id": ids[at] if consultation.details[at].text and len(ids[at]) <= _LONGEST_ID else "",
            "finding": verdicts.get(ids[at], ""),
            "approval": approval[at].text,
            "theme": themes.get(landscape.theme_of.get(ids[at], "")),
        }
        for at in order
    ]

    def column(name: str, group: Shown, size: str, colour: str) -> dict[str, str]:
        known = judged & heard(group.approval) & group.statements
        figures = _packed(group.approval, known, order)
        return {
            "name": printable(name),
            "about": f"{size} people",
            "colour": colour,
            "figures": figures,
        }

    attributes, left_out = _attributes(landscape)
    data = {
        "everyone": column(
            "Everyone", _in_full(landscape.approval), f"{landscape.approval.size:,}", "muted"
        ),
        "attributes": [
            {
                "groups": [column(*group, series_colour(n)) for n, group in enumerate(groups)],
                "note": printable(merged(landscape, name)) if name in landscape.divisions else "",
            }
            for name, groups in attributes.items()
        ],
    }
    questions = [question for question in landscape.questions if question]
    too_many = f"To keep this page small, it leaves out {listing(left_out)}."
    return {
        "rows": rows,
        "attributes": list(attributes),
        "filters": [
            (
                "finding",
                "Finding",
                [(it, it[0].upper() + it[1:]) for it in dict.fromkeys(verdicts.values())],
            ),
            ("theme", "Theme", [(number, name) for name, number in themes.items()]),
            ("question", "Question", [(n, f"Q{n}. {it}") for n, it in enumerate(questions, 1)]),
        ],
        "questions": {question: number for number, question in enumerate(questions, 1)},
        "note": too_many if left_out else None,
        "data": data,
    }


Groups = list[tuple[str, Shown, str]]  # name, figures and size


def _attributes(landscape: Landscape) -> tuple[dict[str, Groups], list[str]]:
    """The ways to divide the participants that fit on the page, and the names of any others."""
    room = MOST_ESTIMATES // len(landscape.consultation.statements)
    kept: dict[str, Groups] = {}
    left_out = []
    for attribute, groups in _divisions(landscape):
        if len(groups) <= room:
            kept[attribute], room = groups, room - len(groups)
        else:
            left_out.append(attribute)
    return kept, left_out


def _divisions(landscape: Landscape) -> Iterable[tuple[str, Groups]]:
    if opinion := landscape.by_group.items():
        yield (
            "Opinion groups",
            [(f"Group {name}", _in_full(it), f"{it.size:,}") for name, it in opinion],
        )
    for attribute, groups in showable(landscape).items():
        yield (
            attribute,
            [(name, group, about(group.approval.size)) for name, group in groups.items()],
        )


def _in_full(group: Approval) -> Shown:
    return Shown(group, np.ones(len(group.estimate), bool))


def _packed(group: Approval, known: NDArray[np.bool_], order: NDArray[np.intp]) -> str:
    """Three bytes a row, in Base64: the estimate, low and high as whole percentages."""
    figures = np.rint(100 * np.column_stack([group.estimate, group.low, group.high]))
    packed = np.where(known[:, None], figures, _NO_FIGURE).astype(np.uint8)
    return b64encode(packed[order].tobytes()).decode()
