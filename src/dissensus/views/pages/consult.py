"""The page of a consultation."""

from dissensus.landscape.counts import SMALLEST_GROUP
from dissensus.landscape.result import Landscape
from dissensus.views.consultations import consult_sentences as say
from dissensus.views.consultations import consult_standings
from dissensus.views.consultations.consultation_source import reading_notes
from dissensus.views.demographics import about, showable
from dissensus.views.figures.consult import LISTS, opinion_map
from dissensus.views.pages import standings
from dissensus.views.pages import statement_blocks as statements
from dissensus.views.pages.blocks import (
    Beside,
    Block,
    Card,
    Facts,
    Folded,
    Note,
    Page,
    Section,
    Table,
)
from dissensus.views.pages.statement_table import statement_table
from dissensus.wording import counted, number, percent, without_options

_LEADERS = 8
_LONGEST_TEXT = 200


def page(landscape: Landscape) -> Page:
    consultation = landscape.consultation
    people, count = consultation.shape
    facts = {
        "participants": number(people),
        "statements": number(count),
        f"votes, {_coverage(landscape)} of all possible": number(len(consultation.votes)),
        "opinion groups": str(len(landscape.groups.names) or "No"),
    }
    opening: list[Block] = [
        Facts(facts),
        statements.highlights(landscape),
        None if landscape.converged else Note(_cautions(landscape), warning=True),
        Note(f"{say.APPROVAL} Everything here describes only those who took part."),
    ]
    sections = [
        _groups(landscape),
        *(_listed(landscape, kind) for kind in LISTS if getattr(landscape.findings, kind)),
        *_ranks(landscape),
        statement_table(landscape),
        _method(landscape),
    ]
    title = consultation.source.title
    return Page("Consultation", say.verdicts(landscape), opening, sections, title)


def _cautions(landscape: Landscape) -> str:
    return without_options(" ".join(say.cautions(landscape)))


def _coverage(landscape: Landscape) -> str:
    people, count = landscape.consultation.shape
    share = len(landscape.consultation.votes) / (people * count)
    return percent(share, 0 if 0.1 < share < 0.99 or share == 1 else 1)


def _groups(landscape: Landscape) -> Section:
    drawn = opinion_map(landscape) if landscape.groups.placed.any() else None
    sizes = Facts({f"in group {name}": number(it.size) for name, it in landscape.by_group.items()})
    sentences = [without_options(say.who_is_grouped(landscape)), *say.trust_in_groups(landscape)]
    if landscape.groups.names:
        account = Card("Who is grouped, and how firmly", [sizes, *sentences])
    else:
        account = Card("No distinct groups", sentences)
    lead = "Participants are grouped by how they voted, and by nothing else."
    return Section(
        "Opinion groups", [Beside([drawn, account]), statements.group_cards(landscape)], lead
    )


def _listed(landscape: Landscape, kind: str) -> Section:
    lead = f"Even allowing for uncertainty, {say.rule_for(kind, landscape)}."
    return Section(LISTS[kind], statements.clearest_of(landscape, kind), lead)


def _ranks(landscape: Landscape) -> list[Section]:
    words = consult_standings.wording(landscape, _LONGEST_TEXT)
    claims = [words.claims(consult_standings.CLAIMS), words.core()]
    if (top := landscape.standings.top) is None:
        blocks = standings.ranks(words, _LEADERS, rest=False)
        return [Section("Most approved", [*blocks, *claims], words.finding())] if blocks else []
    blocks = standings.ranks(words, top + _LEADERS, rest=False)
    return [Section("Shortlist", [*blocks, *claims], words.finding()), *standings.asks(words)]


def _method(landscape: Landscape) -> Section:
    consultation = landscape.consultation
    shown = showable(landscape)
    makeup = [
        [attribute if not place else "", name, about(group.approval.size)]
        for attribute, groups in shown.items()
        for place, (name, group) in enumerate(groups.items())
    ]
    table = Table(["Attribute", "Group", "Participants"], makeup, right=[2])
    small = (
        f"A demographic group is left off this page if fewer than {SMALLEST_GROUP} of its members "
        "took a side, or if it would let so few people's votes be worked out by subtraction."
    )
    read = "; ".join([f"Read as {consultation.source.format}", *reading_notes(consultation)])
    blocks: list[Block] = [
        f"These figures describe the {counted(len(consultation.participants), 'person', 'people')} "
        "who took part. People who choose to take part often differ from those who do not, and "
        "nothing here is weighted to match a wider population. A group's size is not its share "
        "of the public, and the intervals do not allow for that.",
        f"Participants cast {_coverage(landscape)} of the votes that they could have. Those votes "
        "are counted, and drawn as solid grey bars. Any others are estimated by a statistical "
        "model, from how similar people voted on similar statements. An estimate is drawn as a "
        "hollow dot on a band, and the band is its 95% interval: about one in twenty will miss.",
        Folded("Who took part", [table]) if makeup else None,
        Note(f"{small} Sizes are rounded.") if consultation.attributes else None,
        Note(f"{read}. {_cautions(landscape)}"),
    ]
    return Section("How to read this", blocks)
