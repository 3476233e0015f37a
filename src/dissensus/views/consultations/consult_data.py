"""A consultation's findings as JSON and as CSV."""

from collections.abc import Iterator, Sequence

import numpy as np

from dissensus.data.votes import NONE
from dissensus.landscape.approval import Approval
from dissensus.landscape.findings import Difference, Findings
from dissensus.landscape.result import Landscape
from dissensus.views.consultations.consultation_source import reading_document
from dissensus.views.ranking import standings_data

_DIGITS = 4  # as many as the ends of intervals have
_BOUNDS = ("estimate", "low", "high")


def document(landscape: Landscape) -> dict[str, object]:
    groups, findings = landscape.groups, landscape.findings
    placed, grouped = int(groups.placed.sum()), int(groups.grouping.sizes.sum())
    return {
        **reading_document(landscape.consultation),
        "converged": landscape.converged,
        **_findings(findings),
        "grouping": {
            "origin": groups.origin,
            "placed": placed,
            "grouped": grouped,
            "left_out": landscape.approval.size - grouped,
            "stability": groups.stability,
            "separated": groups.separated,
            "no_groups_because": groups.reason,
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
                "members": members,
            }
            for name, members in landscape.members.items()
        ],
        "attributes": {
            name: {
                "groups": dict(zip(grouping.names, grouping.sizes.tolist(), strict=True)),
                "blank": np.sum(grouping.group == NONE),
            }
            for name, grouping in landscape.consultation.attributes.items()
        },
        "questions": [
            {
                "question": question,
                "statements": ids,
                **_findings(own),
                "distinctive": own.distinctive,
            }
            for question, ids in landscape.questions.items()
            if question is not None and (own := findings.among(ids))
        ],
        "statements": list(_statements(landscape)),
        "standings": standings_data.estimated_document(landscape.standings),
        "map": list(_map(landscape)),
        "yea_sayers": landscape.yea_sayers,
    }


def _findings(findings: Findings) -> dict[str, object]:
    return {
        "common_ground": {"agree": findings.agree, "disagree": findings.disagree},
        "divisive": findings.divisive,
        "too_few_votes": findings.too_few_votes,
    }


def _intervals(figures: Approval | Difference) -> list[dict[str, float]]:
    rows = np.round([figures.estimate, figures.low, figures.high], _DIGITS).T.tolist()
    return [dict(zip(_BOUNDS, row, strict=True)) for row in rows]


def _counts(approval: Approval) -> list[dict[str, int]]:
    rows = np.array([approval.agree, approval.disagree, approval.passes]).T.tolist()
    return [dict(zip(("agree", "disagree", "pass"), row, strict=True)) for row in rows]


def _figures(approval: Approval) -> list[dict[str, float]]:
    return [
        {**interval, **counts}
        for interval, counts in zip(_intervals(approval), _counts(approval), strict=True)
    ]


def _statements(landscape: Landscape) -> Iterator[dict[str, object]]:
    consultation, verdicts = landscape.consultation, landscape.findings.verdicts()
    counts, overall = _counts(landscape.approval), _intervals(landscape.approval)
    by = {
        attribute: {name: _figures(approval) for name, approval in groups.items()}
        for attribute, groups in landscape.by.items()
    }
    apart = {name: _intervals(difference) for name, difference in landscape.differences.items()}
    product, mean = landscape.polis_consensus, landscape.polis_consensus_mean
    for at, (id_, about) in enumerate(
        zip(consultation.statements, consultation.details, strict=True)
    ):
        yield {
            "id": id_,
            "text": about.text,
            "question": about.question,
            "language": about.language,
            **counts[at],
            "finding": verdicts.get(id_),
            "approval": overall[at],
            **standings_data.standing_document(landscape.standings.at(at)),
            "by": {
                attribute: {name: figures[at] for name, figures in groups.items()}
                for attribute, groups in by.items()
            },
            "difference": {name: figures[at] for name, figures in apart.items()},
            "group_informed_consensus": float(product[at]),
            "group_informed_consensus_mean": float(mean[at]),
        }


def _map(landscape: Landscape) -> Iterator[dict[str, object]]:
    groups = landscape.groups
    names, positions = [*groups.names, None], groups.positions.round(_DIGITS).tolist()
    for at in np.flatnonzero(groups.placed):
        x, y = positions[at]
        group = names[groups.grouping.group[at]]
        yield {
            "participant": landscape.consultation.participants[at],
            "x": x,
            "y": y,
            "group": group,
        }


def csv_header(landscape: Landscape) -> list[str]:
    by = (f"{attribute}: {name}" for attribute, groups in landscape.by.items() for name in groups)
    return [
        *("statement", "text", "question", "agree", "disagree", "pass", "finding"),
        *("approval", "low", "high", "group_informed_consensus"),
        *dict(standings_data.csv_columns(landscape.standings)),
        *(f"{group} {bound}" for group in by for bound in _BOUNDS),
    ]


def csv_rows(landscape: Landscape) -> Iterator[Sequence[object]]:
    """A row per statement, with three columns for each group of each attribute."""
    consultation, verdicts = landscape.consultation, landscape.findings.verdicts()
    counts, consensus = _counts(landscape.approval), landscape.polis_consensus
    overall = _intervals(landscape.approval)
    standings = dict(standings_data.csv_columns(landscape.standings)).values()
    by = [_intervals(approval) for groups in landscape.by.values() for approval in groups.values()]
    for at, (id_, about) in enumerate(
        zip(consultation.statements, consultation.details, strict=True)
    ):
        yield [
            *(id_, about.text, about.question, *counts[at].values(), verdicts.get(id_)),
            *(*overall[at].values(), consensus[at]),
            *(cells.get(id_) for cells in standings),
            *(figure for group in by for figure in group[at].values()),
        ]
