"""A consultation's findings as a dict and as tables."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from dissensus.data.votes import NONE
from dissensus.landscape import digest_tables
from dissensus.landscape.approval import Approval
from dissensus.landscape.attributes import AttributeFinding
from dissensus.landscape.findings import Difference, Findings
from dissensus.results import Tables, frame

if TYPE_CHECKING:
    from dissensus.landscape.population import Population
    from dissensus.landscape.result import Landscape

_DIGITS = 4  # as many as the ends of intervals have

Columns = dict[str, Iterable[Any]]


def statement_columns(landscape: "Landscape") -> Columns:
    """One value for each statement. A column listed here is in both the JSON and the CSV."""
    consultation, verdicts = landscape.consultation, landscape.verdicts()
    return {
        "text": consultation.texts,
        "question": [about.question for about in consultation.details],
        **_counts(landscape.approval),
        "finding": [verdicts.get(id_) for id_ in consultation.statements],
        "group_informed_consensus": landscape.polis_consensus,
        "group_informed_consensus_mean": landscape.polis_consensus_mean,
        "language": [about.language for about in consultation.details],
        "not_asked": landscape.approval.not_asked,
        **digest_tables.statement_columns(landscape),
    }


def _counts(approval: Approval) -> Columns:
    return {"agree": approval.agree, "disagree": approval.disagree, "pass": approval.passes}


def _bounds(figures: "Approval | Difference | Population") -> Columns:
    return {name: getattr(figures, name).round(_DIGITS) for name in ("estimate", "low", "high")}


def _rows(columns: Columns) -> list[dict[str, Any]]:
    lists = (
        cells.tolist() if isinstance(cells, np.ndarray) else cells for cells in columns.values()
    )
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]


def tables(landscape: "Landscape") -> Tables:
    population, changes = landscape.population, landscape.changes
    return {
        "statements": lambda: frame(_statement_table(landscape)),
        "participants": lambda: frame(_map(landscape)),
        **digest_tables.tables(landscape),
        **(population.tables(landscape.consultation.participants) if population else {}),
        **(changes.tables() if changes else {}),
    }


def _statement_table(landscape: "Landscape") -> Columns:
    """With three columns for each group of each attribute."""
    own = list(statement_columns(landscape).items())
    lead = 1 + [title for title, _ in own].index("finding")
    overall = zip(("approval", "low", "high"), _bounds(landscape.approval).values(), strict=True)
    among_asked = _bounds(landscape.approval.among_asked).items() if landscape.not_asked else ()
    asked = ((f"among_asked {bound}", cells) for bound, cells in among_asked)
    weighted = ((f"population {name}", cells) for name, cells in _in_population(landscape).items())
    by = (
        (f"{attribute}: {name} {bound}", cells)
        for attribute, groups in landscape.by.items()
        for name, group in groups.items()
        for bound, cells in _bounds(group).items()
    )
    ids, standings = landscape.consultation.statements, landscape.standings.columns().items()
    return dict(
        [("statement", ids), *own[:lead], *overall, *own[lead:], *asked, *weighted, *standings, *by]
    )


def _in_population(landscape: "Landscape") -> Columns:
    if not (population := landscape.population):
        return {}
    verdicts = population.findings.verdicts()
    found = [verdicts.get(id_) for id_ in landscape.consultation.statements]
    return {**_bounds(population), "finding": found}


def _map(landscape: "Landscape") -> Columns:
    groups, ids = landscape.groups, landscape.consultation.participants
    placed, names = np.flatnonzero(groups.placed), [*groups.names, None]
    x, y = groups.positions[placed].round(_DIGITS).T
    members = [names[group] for group in groups.grouping.group[placed]]
    return {"participant": [ids[at] for at in placed], "x": x, "y": y, "group": members}


def as_dict(landscape: "Landscape") -> dict[str, object]:
    groups, findings = landscape.groups, landscape.findings
    not_asked = {part.question: part.size for part in landscape.not_asked}
    placed, grouped = int(groups.placed.sum()), int(groups.grouping.sizes.sum())
    return {
        **landscape.consultation.overview,
        "converged": landscape.converged,
        "effective_size": landscape.approval.effective_size,
        **digest_tables.as_dict(landscape),
        **_findings(findings),
        "among_asked": _verdicts(landscape.among_asked),
        "not_asked": [{"size": part.size, **vars(part)} for part in landscape.not_asked],
        "blocks": [{"size": block.size, **vars(block)} for block in landscape.blocks],
        "grouping": {
            "origin": groups.origin,
            "placed": placed,
            "grouped": grouped,
            "left_out": landscape.approval.size - grouped,
            "stability": groups.stability,
            "separated": groups.separated,
            "no_groups_because": groups.reason,
            "too_few_votes": groups.too_few_votes,
            "alternatives": [
                {"groups": count, **_findings(other)}
                for count, other in landscape.alternatives.items()
            ],
        },
        "groups": [
            {
                "name": name,
                "size": len(members),
                "distinctive": findings.distinctive[name],
                **vars(landscape.portraits[name]),
                "members": members,
            }
            for name, members in landscape.members.items()
        ],
        "attributes": {
            name: {
                "groups": dict(zip(grouping.names, grouping.sizes.tolist(), strict=True)),
                "blank": np.sum(grouping.group == NONE),
                **_attribute(landscape.attributes[name]),
            }
            for name, grouping in landscape.consultation.attributes.items()
        },
        "questions": [
            {
                "question": question,
                "statements": ids,
                **_findings(own),
                "distinctive": own.distinctive,
                "asked": landscape.approval.size - not_asked.get(question, 0),
                "among_asked": _verdicts(landscape.among_asked.among(ids)),
            }
            for question, ids in landscape.questions.items()
            if question is not None and (own := findings.among(ids))
        ],
        **({"population": landscape.population.overview()} if landscape.population else {}),
        **({"changes": landscape.changes.overview()} if landscape.changes else {}),
        "statements": _statements(landscape),
        "standings": landscape.standings.overview(),
        "map": _rows(_map(landscape)),
        "yea_sayers": landscape.yea_sayers,
    }


def _verdicts(findings: Findings) -> dict[str, object]:
    return {
        "common_ground": {"agree": findings.agree, "disagree": findings.disagree},
        "divisive": findings.divisive,
    }


def _findings(findings: Findings) -> dict[str, object]:
    return {**_verdicts(findings), "too_few_votes": findings.too_few_votes}


def _attribute(finding: AttributeFinding) -> dict[str, object]:
    return {**vars(finding), "widest_gap": finding.widest_gap and finding.widest_gap._asdict()}


def _statements(landscape: "Landscape") -> Iterator[dict[str, object]]:
    overall, asked = (
        _rows(_bounds(of)) for of in (landscape.approval, landscape.approval.among_asked)
    )
    by = {
        attribute: {name: _rows(_bounds(group) | _counts(group)) for name, group in groups.items()}
        for attribute, groups in landscape.by.items()
    }
    apart = {name: _rows(_bounds(gap)) for name, gap in landscape.differences.items()}
    own = _rows({"id": landscape.consultation.statements, **statement_columns(landscape)})
    weighted = _rows(_in_population(landscape))
    for at, row in enumerate(own):
        yield {
            **row,
            "approval": overall[at],
            **({"population": weighted[at]} if weighted else {}),
            "among_asked": asked[at] if row["not_asked"] else None,
            **landscape.standings.at(at).to_dict(),
            "by": {
                attribute: {name: figures[at] for name, figures in groups.items()}
                for attribute, groups in by.items()
            },
            "difference": {name: figures[at] for name, figures in apart.items()},
        }
