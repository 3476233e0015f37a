"""How firm a panel's list is, and its next round."""

from collections import Counter
from collections.abc import Iterator, Sequence

from dissensus.hints import Hinted, Option
from dissensus.ranking.assignment import Assignment
from dissensus.ranking.sensitivity import Sensitivity, Variant
from dissensus.reports.cells import Cell
from dissensus.reports.document import Block, ForAnalyst, Note, Section, Table
from dissensus.wording import counted, listing

_MOST_REVIEWERS = 5


def firmness(found: Sensitivity | None, size: int) -> Block:
    """`size` is that of the list. Only the analyst sees which reviewer moves which item."""
    if found is None:
        return None
    blocks: list[Block] = []
    if tried := found.reviewers:
        moving = sorted(_moving(tried), key=lambda one: -len(one.dropped))
        rows: list[list[Cell]] = [[one.of, [*one.added], [*one.dropped]] for one in moving]
        table = Table(["Without", "In", "Out"], rows, _MOST_REVIEWERS, Option("json"))
        blocks += [_finding(tried, size, "whichever one reviewer is left out"), ForAnalyst([table])]
    if found.untried:
        many = f"with {counted(found.untried, 'reviewer')} that would take too long"
        blocks.append(f"The list was not made again without each reviewer: {many}.")
    if tried := found.weights:
        rows = [[_change(one), [*one.added], [*one.dropped]] for one in _moving(tried)]
        under = f"under each of {len(tried)} other weightings of the criteria"
        blocks += [_finding(tried, size, under), Table(["Weights", "In", "Out"], rows)]
    return Section("Would the list change?", blocks)


def _moving(tried: Sequence[Variant]) -> list[Variant]:
    return [one for one in tried if one.added or one.dropped]


def _finding(tried: Sequence[Variant], size: int, condition: str) -> str:
    if not _moving(tried):
        return f"The list stays the same {condition}."
    fallen = [item for item, _ in Counter(i for one in tried for i in one.dropped).most_common()]
    if not fallen:
        return f"All {size:,} stay on the list {condition}, though others may join them."
    stay = f"{size - len(fallen):,} of the {size:,} stay on the list {condition}."
    return f"{stay} {listing(fallen)} can drop off it."


def _change(one: Variant) -> str:
    return "All equal" if one.of is None else f"{one.of} {one.change}"


def next_round(found: Assignment | None) -> Block:
    if found is None:
        return None
    if not len(found.item):
        nothing = "No review is assigned: none that a free reviewer could write would settle much."
        return Section("The next round", [nothing, ForAnalyst(list(_cautions(found)))])
    reviews, items = (
        counted(len(found.item), "review"),
        counted(len(set(found.item.tolist())), "item"),
    )
    by = f"{counted(len(set(found.reviewer)), 'reviewer')}, at most {found.capacity:,} each"
    blocks: list[Block] = [f"{reviews} of {items}, by {by}, where they should settle the most."]
    if links := int(found.links.sum()):
        blocks.append(
            f"In {links:,} of them a reviewer reads for another committee, to link the two."
        )
    return Section("The next round", [*blocks, ForAnalyst(list(_cautions(found)))])


def _cautions(found: Assignment) -> Iterator[Block]:
    if found.conflicts is None:
        hint = "List them with ", Option("conflicts"), " before you send the sheet out."
        yield Note(Hinted("No conflicts of interest were given.", *hint), warning=True)
    else:
        given = counted(found.conflicts, "conflict that was", "conflicts that were")
        yield f"It avoids the {given} given."
    if found.conflicted:
        which = listing(f"{reviewer} on {item}" for reviewer, item in found.conflicted)
        text = f"Reviews that were written despite a conflict still count: {which}."
        yield Note(f"{text} Delete them from the votes if they should not.", warning=True)
