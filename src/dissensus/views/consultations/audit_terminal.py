"""The terminal summary of an audit."""

from collections.abc import Iterator

from rich.console import RenderableType

from dissensus.auditing.result import Audit
from dissensus.views.consultations import audit_sentences as say
from dissensus.views.consultations import audit_tables as tables
from dissensus.views.consultations.consultation_source import reading_lines
from dissensus.views.terminal import heading, line, table


def summary(audit: Audit) -> Iterator[RenderableType]:
    yield from reading_lines(audit.consultation)
    yield line(say.protocol(audit), "dim")
    yield line()
    yield from map(line, say.findings(audit))
    yield line()
    yield _table(*tables.headline(audit))
    yield line()
    yield from (line(sentences, "dim") for sentences in tables.KEY)
    for title, section in tables.DETAILS.items():
        header, *rows = section(audit)
        if rows:
            yield heading(title)
            yield _table(header, *rows)


def _table(header: list[str], *rows: list[str]) -> RenderableType:
    return table(header, rows, right=tables.figure_columns(header))
