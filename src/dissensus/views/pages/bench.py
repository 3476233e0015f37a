"""The page of a run of experiments."""

from dissensus.experiments.result import Bench
from dissensus.views.experiments import bench_tables as tables
from dissensus.views.figures.bench import figures_of
from dissensus.views.pages.blocks import Block, Folded, Note, Page, Section, Table


def page(bench: Bench) -> Page:
    sections = [_experiment(bench, name) for name, each in bench.outcomes.items() if each.summaries]
    if bench.failures:
        sections.append(Section("Failed cells", [Note(tables.failure(f)) for f in bench.failures]))
    credits = [
        [name, each.source, each.licence, each.credit]
        for name, each in bench.datasets.items()
        if name in bench.loaded
    ]
    if credits:
        sections.append(
            Section("Data", [Table(["Data set", "Source", "Licence", "Credit"], credits)])
        )
    opening = [Note(note) for note in tables.missing(bench)]
    if bench.failures:
        opening.append(Note("Some cells failed, so the means cover fewer of them.", warning=True))
    return Page("Experiments", bench.description, opening, sections)


def _experiment(bench: Bench, name: str) -> Section:
    outcome = bench.outcomes[name]
    blocks: list[Block] = [figure for _, figure in figures_of(bench, name)]
    for position, (title, summary) in enumerate(outcome.summaries.items()):
        table = Table(*tables.grid(summary), right=tables.figure_columns(summary))
        blocks.append(Folded(title.replace("-", " ").capitalize(), [table]) if position else table)
    return Section(name, blocks, outcome.experiment.about)
