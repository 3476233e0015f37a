"""Who took part in a consultation; and, where they were asked for, who did not and who is new."""

from collections.abc import Iterator

from dissensus.landscape.result import Landscape
from dissensus.reports.cells import Amount, Cell
from dissensus.reports.document import Block, Folded, ForReaders, Section, Table
from dissensus.reports.privacy import about, is_weighted, showable
from dissensus.wording import counted

_TITLE = "Who took part"


def opening(landscape: Landscape) -> Iterator[Block]:
    """What belongs at the head of the report."""
    if landscape.population:
        from dissensus.reports import population

        yield from population.opening(landscape, landscape.population)
    if landscape.changes:
        from dissensus.reports import changes

        yield from changes.opening(landscape.changes)


def sections(landscape: Landscape, show: int) -> Iterator[Block]:
    if landscape.population:
        from dissensus.reports import population

        yield Section(_TITLE, list(population.blocks(landscape, landscape.population, show)))
    else:
        yield ForReaders(lambda: [Section(_TITLE, list(_without_a_population(landscape)))])
    if landscape.changes:
        from dissensus.reports import changes

        yield changes.section(landscape, landscape.changes, show)


def _without_a_population(landscape: Landscape) -> Iterator[Block]:
    people = counted(landscape.approval.size, "person", "people")
    if is_weighted(landscape):
        yield (
            f"The estimates weigh the {people} who took part by the survey weights that came with "
            "them. Weights mend only the differences from a population that they were made to mend."
        )
    else:
        yield (
            f"These figures describe the {people} who took part. People who choose to take part "
            "often differ from those who do not, and nothing here is weighted to match a wider "
            "population. A group's size is not its share of the public, and the intervals do not "
            "allow for that."
        )
    rows: list[list[Cell]] = [
        [attribute if not place else "", name, Amount(about(group.approval.size))]
        for attribute, groups in showable(landscape).items()
        for place, (name, group) in enumerate(groups.items())
    ]
    yield Folded("The groups' sizes", [Table(["Attribute", "Group", "Participants"], rows)])
