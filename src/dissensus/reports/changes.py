"""What a consultation's report says of the time since an earlier one: what is new, and why."""

from collections import Counter
from collections.abc import Iterator

from dissensus.landscape.changes import Changes
from dissensus.landscape.continuity import GroupChange
from dissensus.landscape.counts import SMALLEST_GROUP
from dissensus.landscape.disclosure import FEWEST_ISOLATED
from dissensus.landscape.reasons import Change, Reason
from dissensus.landscape.result import Landscape
from dissensus.reports import statements
from dissensus.reports.cells import NO_FIGURE, Amount, Cell, interval
from dissensus.reports.document import (
    Block,
    Card,
    Folded,
    ForAnalyst,
    ForReaders,
    Note,
    Quote,
    Section,
    Table,
)
from dissensus.reports.privacy import few_dissenters, is_weighted, showable
from dissensus.wording import counted, listing, percent

_REASONS: dict[Reason, tuple[str, str, str]] = {  # in a sentence, as a title, and what it means
    "real shift": (
        "from a real shift",
        "A real shift",
        "People changed their votes, or those who vote alike on everything else now vote "
        "differently here. Newcomers who differ on these statements alone would look the same.",
    ),
    "different people": (
        "because different people took part",
        "Different people",
        "The newcomers think differently. There is no clear sign that anybody changed their mind.",
    ),
    "groups redrawn": (
        "because the groups were redrawn",
        "The groups were redrawn",
        "With everybody in their old opinion group, today's votes give the old verdict.",
    ),
    "more evidence": (
        "from more evidence",
        "More evidence",
        "There are more votes to go on, and no clear sign of any other cause.",
    ),
    "new": ("on new statements", "New statements", "These had no votes before."),
}
_QUOTED = 4
_LEAST_GAP = 0.1  # between a group's share of the newcomers and of the others
_DASH = "A dash stands where the votes were too few, or the figure would point to a few people."
_TOO_FEW = (
    f"Fewer than {FEWEST_ISOLATED} people voted on one side of that time, so a comparison would "
    "show how they voted. It is withheld, and whoever made this report has it."
)


def opening(changes: Changes) -> Iterator[Block]:
    """The answer, for the head of the report."""
    reasons = Counter(change.because for change in changes.findings)
    found = "No finding has changed"
    if total := reasons.total():
        parts = (f"{count:,} {_REASONS[reason][0]}" for reason, count in reasons.items())
        why = f": {listing(parts)}" if len(reasons) > 1 else f", {_REASONS[next(iter(reasons))][0]}"
        found = f"{counted(total, 'finding has', 'findings have')} changed{why}"
    sentence = f"Since {changes.since}, {found[0].lower()}{found[1:]}."
    yield ForAnalyst([sentence]) if _exposes(changes) else sentence


def section(landscape: Landscape, changes: Changes, show: int) -> Section:
    def for_readers() -> Iterator[Block]:
        if _exposes(changes):
            yield Note(_TOO_FEW, warning=True)
        else:
            safe = _comparable(landscape, changes)
            yield from _comparison(landscape, changes, _QUOTED, safe, shared=True)
            rows = [_row(landscape, change, safe) for change in changes.findings]
            header = ["Statement", "Finding then", "Finding now", "Then", "Now", "Why"]
            yield Folded(
                "Every change", [Table(header, rows), Note(_DASH * (len(safe) < len(rows)))]
            )

    every = {change.statement for change in changes.findings}
    blocks: list[Block] = [
        _arrivals(changes),
        ForAnalyst(list(_comparison(landscape, changes, show, every, shared=False))),
        ForReaders(for_readers),
    ]
    return Section("What has changed", blocks, f"Since {changes.since}.")


def _exposes(changes: Changes) -> bool:
    since = len(changes.newcomers) + changes.returned
    return 0 < min(since, changes.before.approval.size) < FEWEST_ISOLATED


def _arrivals(changes: Changes) -> str:
    if not changes.new_votes + changes.changed_votes:
        return "No vote has been cast since."
    again = f", and {changes.returned:,} of them voted again" if changes.returned else ""
    changed = f" and changed {changes.changed_votes:,}" if changes.changed_votes else ""
    new = len(changes.new_statements)
    return (
        f"{counted(len(changes.newcomers), 'newcomer')} joined the "
        f"{changes.before.approval.size:,} who had taken part{again}. "
        f"They cast {counted(changes.new_votes, 'vote')}{changed}. "
        f"{counted(new, 'statement is', 'statements are') if new else 'No statement is'} new."
    )


def _comparison(
    landscape: Landscape, changes: Changes, show: int, safe: set[str], *, shared: bool
) -> Iterator[Block]:
    """Only the `safe` statements have their earlier figures."""
    yield _newcomers(landscape, changes, shared=shared)
    rows: list[list[Cell]] = [
        [group.name, group.before, group.now, group.stayed, group.moved_in, group.newcomers]
        for group in changes.groups
    ]
    header = ["Group", "Then", "Now", "Stayed", "From other groups", "Newcomers"]
    account = " ".join(filter(None, map(_fate, changes.groups))) if changes.redrawn else ""
    steady = "The opinion groups are much as they were, and keep their letters."
    if rows:
        yield account or steady
        # The groups' growth would show where a few newcomers stand.
        yield (
            None if shared and 0 < len(changes.newcomers) < FEWEST_ISOLATED else Table(header, rows)
        )
    for reason, (_, title, meaning) in _REASONS.items():
        if found := [change for change in changes.findings if change.because == reason]:
            quotes = [_quote(landscape, change, safe) for change in found[:show]]
            rest = Note(f"These are {show} of {len(found):,}.") if len(found) > show else None
            yield Card(title, [meaning, *quotes, rest])


def _fate(group: GroupChange) -> str:
    if not group.before:
        return f"Group {group.name} is new."
    if not group.now:
        return f"Group {group.name} is no longer found."
    return f"Group {group.name} has kept {group.stayed:,} of its {group.before:,} members."


def _newcomers(landscape: Landscape, changes: Changes, *, shared: bool) -> str | None:
    """For each attribute, the group whose share has grown most."""
    new, old, phrases = len(changes.newcomers), changes.before.approval.size, []
    if new < (SMALLEST_GROUP if shared else FEWEST_ISOLATED):
        return None
    for attribute, named in (showable(landscape) if shared else changes.by_attribute).items():
        counts, groups = changes.by_attribute[attribute], landscape.by[attribute]
        shares = {g: (n / new, (groups[g].size - n) / old) for g, n in counts.items() if g in named}
        group = max(shares, key=lambda name: shares[name][0] - shares[name][1])
        now, then = shares[group]
        if now - then > max(_LEAST_GAP, (1 / new + 1 / old) ** 0.5):  # two standard errors or more
            phrases.append(f"“{group}” for “{attribute}” ({percent(now)} against {percent(then)})")
    return f"More of the newcomers than of the others are {listing(phrases)}." if phrases else None


def _comparable(landscape: Landscape, changes: Changes) -> set[str]:
    """Beside today's figure, an earlier one shows the votes on each side of that time."""
    if is_weighted(landscape):
        return set()  # the difference could tell a dissenter's weight
    # With an attribute's figures, the time of their votes would point to the few on one side.
    lopsided = few_dissenters(landscape.approval, FEWEST_ISOLATED) & bool(showable(landscape))

    def exposes(change: Change) -> bool:
        at, since = landscape.position[change.statement], change.agree_since + change.disagree_since
        few = change.sides_before < FEWEST_ISOLATED or 0 < since < FEWEST_ISOLATED
        recast = change.sides_before + since > landscape.approval.sides[at]
        return bool(few or lopsided[at] or (recast and changes.returned < FEWEST_ISOLATED))

    return {change.statement for change in changes.findings if not exposes(change)}


def _then(change: Change, safe: set[str]) -> Amount:
    judged = change.before != "too few votes" and change.statement in safe
    return (
        interval(*change.approval_before)
        if judged and change.approval_before
        else Amount(NO_FIGURE)
    )


def _quote(landscape: Landscape, change: Change, safe: set[str]) -> Quote:
    at, then = landscape.position[change.statement], _then(change, safe)
    since = f"; since then {change.agree_since:,} agree, {change.disagree_since:,} disagree"
    since *= change.statement in safe and change.because != "new"
    quote = statements.quote(landscape, at, {}, since)
    figures = {"Then": then.text} if then.value is not None else {}
    figures["Now"] = quote.figures["All"]
    for name in change.in_doubt:
        figures[f"Group {name} now"] = statements.with_interval(landscape.by_group[name], at)
    was, now = (verdict or "no verdict" for verdict in (change.before, change.now))
    verdict = f"Still {now}" if was == now else f"From {was} to {now}"
    verdict = now.capitalize() if change.because == "new" else verdict
    return quote._replace(figures=figures, note=f"{verdict}. {quote.note}")


def _row(landscape: Landscape, change: Change, safe: set[str]) -> list[Cell]:
    at, now = landscape.position[change.statement], landscape.approval
    figures = _then(change, safe), interval(now.estimate[at], now.low[at], now.high[at])
    text = statements.said(landscape, at).text
    return [text, change.before, change.now, *figures, change.because]
