"""How a plan's files are read: what `inspect` says, without the votes themselves."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import dissensus as ds
from dissensus.app.inputs import Input, inputs_of, votes_among, with_roles
from dissensus.app.plan import Plan
from dissensus.app.reading_settings import READING
from dissensus.app.settings import Facts
from dissensus.app.trouble import Trouble, trouble_of
from dissensus.data.names import Numbered
from dissensus.errors import InputError
from dissensus.hints import Question
from dissensus.interpretation import Interpretation
from dissensus.wording import listing, money, naturally, number

if TYPE_CHECKING:
    from dissensus.readers.inspection import Content, Kind

_MOST_CHOICES = 12


@dataclass(frozen=True)
class Understanding:
    """
    Attributes:
        inputs: The votes first, once it is known which they are.
        candidates: The files that could be the votes, while that is open.
        summary: The reader's line about what it read, if it came that far.
    """

    inputs: tuple[Input, ...] = ()
    candidates: tuple[Input, ...] = ()
    kind: "Kind" = "preferences"
    interpretation: Interpretation = field(default_factory=Interpretation)
    questions: tuple[Question, ...] = ()
    trouble: Trouble | None = None
    summary: str = ""
    items: str = ""
    notes: tuple[str, ...] = ()
    facts: Facts = field(default_factory=dict)

    @property
    def unplaced(self) -> list[Input]:
        return [each for each in self.inputs if each.role is None and not self.candidates]

    @property
    def settled(self) -> bool:
        return bool(self.summary) and not self.unplaced

    @property
    def files(self) -> dict[str, Input]:
        """By role. A workbook with a sheet of conflicts is its own file of them."""
        own = {"conflicts": self.inputs[0]} if "sheet of conflicts" in self.facts else {}
        return own | {each.role: each for each in self.inputs if each.role}

    @property
    def read_with(self) -> dict[str, Input]:
        """By keyword, the side files that the reader takes."""
        return {it.name: self.files[it.name] for it in READING[self.kind] if it.name in self.files}


def understand(plan: Plan) -> Understanding:
    found = Understanding()
    try:
        inputs = inputs_of(plan.uploads)
        votes, *rivals = votes_among(inputs, plan.roles)
        if rivals:
            return Understanding(tuple(inputs), (votes, *rivals))
        origin = votes.opened()
        kind = plan.kind or _kind(origin, plan)
        found = Understanding(tuple(with_roles(inputs, votes, kind, plan.roles)), kind=kind)
        sides = {name: each.opened() for name, each in found.read_with.items()}
        inspection = ds.inspect(origin, kind=kind, **plan.options, **sides)
    except InputError as error:
        seen = error.interpretation or Interpretation()
        return replace(found, interpretation=seen, trouble=trouble_of(error, found.inputs))
    found = replace(found, interpretation=inspection.interpretation)
    if (content := inspection.content) is None:
        return replace(found, questions=inspection.questions, notes=found.interpretation.notes)
    items = listing(content.items, most=8) if isinstance(content, ds.Preferences) else ""
    facts = dict(_facts(content, origin))
    return replace(found, summary=content.reading, items=items, notes=content.notes, facts=facts)


def _kind(origin: Any, plan: Plan) -> "Kind":
    from dissensus.readers.inspection import kind_of

    try:
        return kind_of(origin, plan.options)
    except InputError:
        return "preferences"  # whose reader raises the same


def _facts(content: "Content", origin: Any) -> Iterator[tuple[str, dict[Any, str]]]:
    """What decides which jobs and settings suit the votes, each with any choices that it gives."""
    if isinstance(content, ds.Preferences):
        yield from _facts_of_preferences(content, origin)
    elif isinstance(content, ds.Consultation):
        if content.polis_groups is not None:
            yield "groups", {"polis": "Those that Polis found"}
        if any(about.text for about in content.details):
            yield "statements", {}
        if content.attributes:
            yield "participants", {}
        if content.weights is not None:
            yield "weights", {}
    elif 2 < len(content.labels) <= _MOST_CHOICES and not content.continuous:
        yield "labels", {label: label for label in content.labels}


def _facts_of_preferences(votes: "ds.Preferences", origin: Any) -> Iterator[tuple[str, Any]]:
    from dissensus.ranking.support import is_cast
    from dissensus.readers.panels.sheets import lists_conflicts, sheets_of

    yield votes.ballot, {}
    if votes.weighting:
        yield "weights", {}
    yield from _facts_of_models(votes)
    if criteria := votes.criteria:
        yield "criteria", dict(zip(criteria.names, map(number, criteria.weights), strict=True))
    if not (votes.slots or isinstance(votes.voters, Numbered) or is_cast(votes)):
        yield from [("reviewers", {})] * (votes.kind != "pairs")
        if any(lists_conflicts(*sheet) for sheet in sheets_of(origin).items()):
            yield "sheet of conflicts", {}
    if (about := votes.about) is None:
        return
    yield "about", {}
    if about.costs:
        yield "costs", {}
    if budget := about.terms.budget:
        yield "budget", {budget: money(budget)}
    values = {name: sorted({*filter(None, it)}, key=naturally) for name, it in about.groups.items()}
    few = (
        (name, each) for name, its in values.items() if len(its) <= _MOST_CHOICES for each in its
    )
    if groups := {f"{name}={each}": each for name, each in few}:
        yield "groups of items", groups


def _facts_of_models(votes: "ds.Preferences") -> Iterator[tuple[str, Any]]:
    """Those of an arena's log, or of a benchmark's results example by example."""
    if votes.examples:
        yield "examples", {}
    if votes.battles and votes.battles.measures:
        yield "measures", {name: name for name in votes.battles.measures}
    columns = votes.interpretation.columns if votes.interpretation else ()
    spare = {it.header: it.header for it in columns if it.role in ("unused", "benchmark")}
    if spare and (votes.examples or votes.kind == "pairs"):
        yield "categories", spare
