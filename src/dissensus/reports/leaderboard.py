"""What a log's report adds to the estimates: controls, machine judges and fragility."""

from collections.abc import Iterator, Sequence

from dissensus.hints import Hinted, Option
from dissensus.ranking.estimates.controls import Effect, Move
from dissensus.ranking.estimates.judges import Trust
from dissensus.ranking.estimates.result import Estimate
from dissensus.reports import categories
from dissensus.reports.cells import NO_FIGURE, Amount, Cell, decimal, interval, share
from dissensus.reports.document import Block, ForAnalyst, Note, Section, Table
from dissensus.wording import counted, listing, number, ordinal, percent

_MOST_MOVES, _MOST_ROWS = 8, 10


def qualified(headline: str, estimate: Estimate | None) -> str:
    """A headline must not be quoted without what was held equal, or without what was not."""
    if estimate is None:
        return headline
    controls = estimate.controls
    sentences = [headline]
    if held := controls.held:
        sentences.append(f"That is with {listing(held)} held equal.")
    if swaying := [one.name for one in controls.effects if not one.controlled]:
        sentences.append(f"The votes also go with {listing(swaying)}{_instead(estimate)}.")
    return " ".join([*sentences, *_unchecked(estimate)])


def _only_judged(estimate: Estimate) -> list[int]:
    """The items that only a judge has placed, in order."""
    standings = estimate.standings
    if not estimate.judges or standings.unknown is None:
        return []
    return [at for at in standings.order if estimate.votes[at] == 0 and not standings.unknown[at]]


def _unchecked(estimate: Estimate) -> Iterator[str]:
    standings, unseen = estimate.standings, _only_judged(estimate)
    ahead = [standings.items[at] for at in standings.order[: standings.top or 1] if at in unseen]
    if ahead and not standings.says_nothing:
        best = next(standings.items[at] for at in standings.order if estimate.votes[at])
        rest = f"; of the items that people voted on, {best} leads" * ((standings.top or 1) == 1)
        yield f"Only a machine judge has seen {listing(ahead)}{rest}."


def _instead(estimate: Estimate) -> str:
    top, moves = estimate.standings.top or 1, estimate.controls.further_moves
    rising = sorted((one.after, one.item) for one in moves if one.after <= top < one.before)
    if not rising:
        return ""
    names = listing(name for _, name in rising)
    place = "lead" if top == 1 else f"be in the top {top:,}"
    return f", and with that held equal {names} would {place}"


def opening(estimate: Estimate | None) -> Iterator[Block]:
    """What stands beside the headline."""
    if estimate is None:
        return
    controls = estimate.controls
    for effect in (one for one in controls.effects if not one.controlled or not one.separable):
        yield Note(_warning(effect, controls.further_moves), warning=True)
    if judges := estimate.judges:
        yield _judges_in_brief(estimate, judges)
    yield categories.other_leaders(estimate)
    yield from _fragility(estimate)


def _lead_in(effect: Effect) -> str:
    return {
        "double": f"twice the {effect.name}",
        "tenth": f"a tenth more {effect.name}",
        "any": f"some {effect.name} against none",
        "amount": f"{number(effect.amount or 0)} more {effect.name}",
    }[effect.gap]


def _effect(effect: Effect) -> str:
    assert effect.estimate is not None
    won = interval(effect.estimate, effect.low or 0, effect.high or 1).text
    sentence = f"Between equal items, the side with {_lead_in(effect)} would win {won}."
    return sentence if effect.favoured else f"{sentence} That could be chance."


def _warning(effect: Effect, moves: Sequence[Move]) -> str:
    if not effect.separable:
        ranks = "allow for either" if effect.controlled else "take it for merit"
        return (
            f"The side with more {effect.name} won {percent(effect.observed)}. Each item keeps too "
            f"closely to its own {effect.name} to tell that from merit, and the ranks {ranks}."
        )
    moved = [_move(one) for one in moves[:3] if one.before != one.after]
    then = f"Held equal, {listing(moved)}." if moved else "Held equal, no item changes its place."
    text = f"{_effect(effect)} The ranks include that. {then}"
    return Hinted(text, Option("control", [effect.name]), " takes it out.")


def _move(move: Move) -> str:
    return f"{move.item} goes from {ordinal(move.before)} to {ordinal(move.after)}"


def _judges_in_brief(estimate: Estimate, judges: Sequence[Trust]) -> str:
    votes, names = estimate.votes.sum() / 2, listing(one.name for one in judges)
    start = f"The ranks are people's, from {counted(votes, 'vote')}."
    if (estimate.worth or 0) <= 1.1 * votes:
        return f"{start} The verdicts of {names} make them hardly any surer."
    gain = f"as sure as about {estimate.worth:,} votes alone would make them"
    return f"{start} With the verdicts of {names}, they are {gain}."


def _fragility(estimate: Estimate) -> Iterator[Block]:
    if (found := estimate.fragility) is None:
        return
    what, total = (
        "the leader" if found.top == 1 else f"the top {found.top:,}",
        estimate.votes.sum() / 2,
    )
    if found.votes is None:
        yield f"No set of votes was found whose removal changes {what}."
        return
    yield (
        f"Dropping {found.votes:,} of the {counted(total, 'vote')} changes {what}: "
        f"{found.enters} overtakes {found.leaves}."
    )
    # With the log at hand, or only its voters, a row's number would tell how somebody voted.
    some = zip(found.rows, found.counts, strict=True)
    listed = [f"{row} ({count:,} of its votes)" if count > 1 else row for row, count in some]
    rows = f"They are in data row{'s' * (len(listed) > 1)} {listing(listed, most=_MOST_ROWS)}."
    rest = (Option("fragility_csv"), " lists them all.") if len(found.rows) > _MOST_ROWS + 1 else ()
    yield ForAnalyst([Note(Hinted(rows, *rest))])


def sections(estimate: Estimate) -> list[Block]:
    return [_controls(estimate), _judges(estimate)]


def _controls(estimate: Estimate) -> Block:
    if not (held := estimate.controls.held):
        return None
    effects = [
        _effect(one) for one in estimate.controls.effects if one.controlled and one.separable
    ]
    rows: list[list[Cell]] = [
        [one.item, one.before, one.after, decimal(one.points, 0, signed=True)]
        for one in estimate.controls.moves
        if one.before != one.after
    ]
    table = Table(
        ["Item", "Place as cast", "Held equal", "Rating"], rows, _MOST_MOVES, Option("json")
    )
    moves: list[Block] = [f"{counted(len(rows), 'item changes', 'items change')} place:", table]
    caveat = Note(f"If more {held[0]} also makes for a better answer, that is taken out with it.")
    blocks = [*effects, *(moves if rows else ["No item changes its place."]), caveat]
    return Section("Controls", blocks, f"The estimates hold {listing(held)} equal.")


def _judges(estimate: Estimate) -> Block:
    if not estimate.judges:
        return None
    rows: list[list[Cell]] = [
        [
            *(one.name, one.verdicts, one.shared, share(one.agreement), _first_side(one)),
            *(_slope(one), decimal(one.deviation, 0)),
        ]
        for one in estimate.judges
    ]
    header = ["Judge", "Verdicts", "Shared", "Agrees", "First side", "Slope", "Off by"]
    standings = estimate.standings
    unseen = [standings.items[at] for at in _only_judged(estimate)]
    blocks: list[Block] = [
        Table(header, rows),
        *(" ".join(_character(one, standings.items)) for one in estimate.judges),
        _unvoted(unseen) if unseen else None,
        Note(
            "Shared: people's votes on battles that it saw. Agrees: in those where both picked a "
            "side. First side: what that would win from it between equal items, which is taken out."
        ),
        Note(
            "Slope: people's rating points for each of its own. Off by: the points by which people "
            "still typically differ from it."
        ),
    ]
    return Section(
        "Judges", blocks, "Each counts as far as people's votes bear it out, item by item."
    )


def _unvoted(names: Sequence[str]) -> str:
    return Hinted(
        f"No person has voted on {listing(names)}, so the range is wide.",
        *("If people's log has it under another name, match the two with ", Option("rename"), "."),
    )


def _first_side(trust: Trust) -> Cell:
    side = trust.side_bias
    return Amount(NO_FIGURE) if side is None or side.estimate is None else share(side.estimate)


def _slope(trust: Trust) -> Amount:
    estimate, low, high = trust.slope
    ends = decimal(low, 2), decimal(high, 2)
    return Amount(f"{estimate:z.2f} ({low:z.2f} to {high:z.2f})", estimate, 2, ends=ends)


def _character(trust: Trust, items: Sequence[str]) -> Iterator[str]:
    def named(names: Sequence[str]) -> str:
        points = (trust.flattery.estimate[items.index(name)] for name in names)
        return listing(
            f"{name} ({each:+.0f} points)" for name, each in zip(names, points, strict=True)
        )

    if trust.follows is None:
        yield f"These votes do not show that the ratings of {trust.name} go with people's."
    elif trust.follows == "against":
        yield f"{trust.name} runs against people, so it is read in reverse. Check its file's codes."
    elif trust.flatters or trust.slights:
        leanings = {"flatters": trust.flatters, "slights": trust.slights}
        said = (f"{verb} {named(names)}" for verb, names in leanings.items() if names)
        yield f"{trust.name} {', and '.join(said)}."
    else:
        yield f"These votes are not enough to show that {trust.name} flatters any item."
    if trust.side_bias and trust.side_bias.favoured:
        yield f"It favours the {trust.side_bias.favoured} side."
    if not trust.shared:
        yield "No battle has the same id and pair in both logs, so only its ratings are used."
