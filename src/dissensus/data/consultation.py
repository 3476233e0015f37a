"""A consultation: who voted how on which statement, and what else is known of both."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dissensus.data.arrays import frozen
from dissensus.data.matrices import matrix_of, number_matrix
from dissensus.data.names import as_text, distinct_names
from dissensus.data.preferences import Weighting
from dissensus.data.votes import (
    AGREE,
    DISAGREE,
    NONE,
    PASS,
    Choice,
    Grouping,
    Ids,
    PairwiseVotes,
    Votes,
    in_natural_order,
    locate,
)
from dissensus.errors import InputError
from dissensus.hints import Option, Shareable
from dissensus.interpretation import Interpretation
from dissensus.public import check
from dissensus.wording import counted

T = TypeVar("T")

_NOUNS = ("participant", "statement")


@dataclass(frozen=True)
class Statement:
    """What is known of a statement besides its votes. `author` is a participant's id."""

    text: str | None = None
    language: str | None = None
    question: str | None = None
    author: str | None = None
    theme: str | None = None


@dataclass(frozen=True)
class Source:
    """How a consultation was read.

    `counts` holds what was left out or replaced, by a phrase that reads well after the number:
    ``{"repeated votes replaced": 12}``. `notes` says the same in sentences, and may say more.
    """

    format: str = "a table of votes"
    title: str | None = None
    counts: Mapping[str, int] = field(default_factory=dict)
    left_out: frozenset[str] = frozenset()  # the ids of rejected, meta and excluded statements
    notes: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()  # in the order in which they were asked, where that is known
    interpretation: Interpretation | None = None

    def counting(self, count: int, noun: str, fate: str) -> Self:
        """With one more count, unless it is zero.

        >>> source = Source().counting(1, "repeated vote", "replaced")
        >>> source.counts, source.notes
        ({'repeated votes replaced': 1}, ('1 repeated vote replaced.',))
        """
        if not count:
            return self
        counts = {**self.counts, f"{noun}s {fate}": count}
        return replace(
            self, counts=counts, notes=(*self.notes, Shareable(f"{counted(count, noun)} {fate}."))
        )


@dataclass(frozen=True, eq=False)
class Earlier:
    """A consultation's votes as they stood at some time, by the positions of today's ids."""

    when: str
    votes: Votes
    pairwise: PairwiseVotes


@dataclass(frozen=True, eq=False, repr=False)
class Consultation:
    """Votes on statements, with at most one vote per participant and statement.

    Everything refers to participants and statements by their position in the two tuples of ids.
    The constructors sort both, so the order of the input's rows never changes a result.

    >>> Consultation.from_columns(["ann", "bo", "bo"], ["s1", "s1", "s2"], [1, -1, 0])
    <Consultation: 2 participants, 2 statements, 3 votes, read as a table of votes>
    """

    participants: tuple[str, ...]
    statements: tuple[str, ...]
    votes: Votes  # sorted by participant, then statement
    details: tuple[Statement, ...] = ()  # one per statement
    attributes: Mapping[str, Grouping] = field(default_factory=dict)
    polis_groups: Grouping | None = None
    pairwise: PairwiseVotes = field(default_factory=PairwiseVotes)
    source: Source = field(default_factory=Source)
    weights: NDArray[np.float64] | None = None  # one per participant
    weighting: Weighting = "survey"  # a weight is a say, or with "counts" a number of people
    earlier: Earlier | None = None  # if it was read with `since`

    def __post_init__(self) -> None:
        settled = {
            "votes": self.votes.sorted(),
            "pairwise": self.pairwise.sorted(),
            "details": self.details or (Statement(),) * len(self.statements),
            "weights": None if self.weights is None else frozen(np.array(self.weights, float)),
        }
        for name, value in settled.items():
            object.__setattr__(self, name, value)
        _check_shapes(self)
        _check_one_vote_per_cell(self)
        _check_weights(self)

    @classmethod
    def from_columns(
        cls,
        participant: Iterable[object],
        statement: Iterable[object],
        vote: ArrayLike,
        *,
        details: Mapping[Any, Statement] | None = None,
        attributes: Mapping[str, Mapping[Any, object]] | None = None,
        polis_groups: Mapping[Any, object] | None = None,
        pairwise: Sequence[tuple[object, object, object, Choice]] = (),
        source: Source | None = None,
        weights: Mapping[Any, float] | None = None,
        weighting: Weighting = "survey",
    ) -> Self:
        """Build a consultation from one entry per vote: 1 agree, -1 disagree, 0 pass.

        Participants are those with a vote of either kind. Statements are those with a vote or
        with `details`. Each attribute, like `polis_groups`, maps participants' ids to labels,
        and `weights` maps them to numbers.
        A pairwise vote is (participant, first statement, second statement, choice).
        Ids become text as in a file, so 3, 3.0 and "3" are one id.
        """
        check("attributes", attributes, Mapping | None)
        details = _by_id({} if details is None else details, "details")
        voter, subject = _as_ids(participant, "participant"), _as_ids(statement, "statement")
        chooser, first, second = ([as_text(row[n]) or "" for row in pairwise] for n in range(3))
        participants = in_natural_order([*voter.names, *chooser])
        statements = in_natural_order([*subject.names, *first, *second, *details])

        def grouped(labels: Mapping[Any, object], name: str) -> Grouping:
            by_id = _by_id(labels, name)
            if by_id and by_id.keys().isdisjoint(participants):
                cause = f"None of the ids in {name!r}, such as {next(iter(by_id))!r}, has a vote"
                raise InputError(cause, f"Use the ids of the votes, such as {participants[0]!r}")
            return Grouping.from_labels([by_id.get(id_) for id_ in participants])

        say = None if weights is None else _by_id(weights, "weights")
        return cls(
            participants,
            statements,
            Votes(voter.among(participants), subject.among(statements), _as_votes(vote)),
            tuple(details.get(id_, Statement()) for id_ in statements),
            {name: grouped(labels, name) for name, labels in (attributes or {}).items()},
            grouped(polis_groups, "polis_groups")
            if polis_groups is not None and len(polis_groups)
            else None,
            PairwiseVotes(
                locate(chooser, participants),
                locate(first, statements),
                locate(second, statements),
                np.array([row[3] for row in pairwise]),
            ),
            source or Source(),
            None if say is None else np.array([say.get(id_, np.nan) for id_ in participants]),
            weighting,
        )

    @classmethod
    def from_frame(cls, frame: Any) -> "Consultation":
        """`read_consultation` for a frame with `participant`, `statement` and `vote`."""
        from dissensus import read_consultation

        return read_consultation(frame)

    @classmethod
    def from_matrix(cls, matrix: Any) -> Self:
        """Build from participants by statements: 1, -1, 0, or NaN where unseen.

        A frame's columns name the statements, and its index or a first column `participant` the
        participants. Other ids count from 0.
        """
        given = matrix_of(matrix, numbered_rows=True)
        cells = number_matrix(given.cells)
        rows, columns = (axis.astype(np.int32) for axis in np.nonzero(~np.isnan(cells)))
        names = zip((given.rows, given.columns), cells.shape, _NOUNS, strict=True)
        voters, subjects = (distinct_names(own or range(n), n, noun) for own, n, noun in names)
        participants, statements = in_natural_order(voters), in_natural_order(subjects)
        who, what = locate(voters, participants)[rows], locate(subjects, statements)[columns]
        return cls(participants, statements, Votes(who, what, _as_votes(cells[rows, columns])))

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of participants and of statements."""
        return len(self.participants), len(self.statements)

    @property
    def texts(self) -> tuple[str | None, ...]:
        """Each statement's text, where it has one."""
        return tuple(statement.text for statement in self.details)

    @property
    def authors(self) -> NDArray[np.int32]:
        """The position of each statement's author, or `NONE`."""
        return locate((statement.author for statement in self.details), self.participants)

    def keeping(self, rows: NDArray[Any]) -> Self:
        """The same consultation with only these rows of `votes`, by mask or by position."""
        return replace(self, votes=self.votes[rows], earlier=None)

    @property
    def reading(self) -> str:
        """One line that says how the input was understood."""
        sizes = zip(
            (*self.shape, len(self.votes)), ("participant", "statement", "vote"), strict=True
        )
        return f"{', '.join(counted(*size) for size in sizes)}, read as {self.source.format}"

    @property
    def notes(self) -> tuple[str, ...]:
        """What was replaced or left out, and what else the export held."""
        notes = list(self.source.notes)
        if pairwise := len(self.pairwise):
            notes.insert(0, Shareable(f"{counted(pairwise, 'pairwise vote')} as well."))
        return tuple(notes)

    @property
    def interpretation(self) -> Interpretation | None:
        """What each column of the table of votes was taken for, and why."""
        return self.source.interpretation

    @property
    def overview(self) -> dict[str, object]:
        """The keys with which every result about this consultation begins."""
        participants, statements = self.shape
        counts = {
            "participants": participants,
            "statements": statements,
            "votes": len(self.votes),
            "passes": int(np.count_nonzero(self.votes.value == PASS)),
            "pairwise_votes": len(self.pairwise),
            **{what.replace(" ", "_"): count for what, count in self.source.counts.items()},
        }
        return {"read_as": self.source.format, "title": self.source.title, "counts": counts}

    def __str__(self) -> str:
        return self.reading

    def __repr__(self) -> str:
        return f"<Consultation: {self}>"


def _by_id(entries: Mapping[Any, T], name: str) -> dict[str, T]:
    if not hasattr(entries, "items"):  # a dict or a pandas Series
        raise InputError(f"{name!r} is a {type(entries).__name__}", "Give a dict by id")
    return {as_text(id_) or "": entry for id_, entry in entries.items()}


def _as_ids(column: Iterable[object], kind: str) -> Ids:
    if isinstance(column, Ids):
        return column
    check(kind, column, Iterable[object])
    ids = [as_text(id_) or "" for id_ in column]
    if "" in ids:
        raise InputError(f"Vote {ids.index('') + 1} has no {kind}.")
    names = list(dict.fromkeys(ids))
    return Ids(names, locate(ids, names))


def _as_votes(column: ArrayLike) -> NDArray[np.int8]:
    values = np.asarray(column)
    if values.ndim != 1:
        raise InputError("The votes are not a column", "Give a list with 1, -1 or 0 for each vote")
    if not values.size:
        raise InputError("There are no votes.")
    # True and False would pass for agree and pass.
    known = ((values == AGREE) | (values == PASS) | (values == DISAGREE)) & (values.dtype != bool)
    if not known.all():
        found = values[~known].tolist()[0]
        raise InputError(f"A vote is {found!r}; expected 1 (agree), -1 (disagree) or 0 (pass).")
    return values.astype(np.int8)


def _check_shapes(consultation: Consultation) -> None:
    participants, statements = consultation.shape
    votes, pairwise = consultation.votes, consultation.pairwise
    for ids in (consultation.participants, consultation.statements):
        if len(set(ids)) < len(ids):
            raise InputError("Two participants, or two statements, have the same id.")
    limits: list[tuple[str, list[NDArray[Any]], int, int]] = [
        ("participant", [votes.participant, pairwise.participant], 0, participants),
        ("statement", [votes.statement, pairwise.first, pairwise.second], 0, statements),
        ("value", [votes.value], DISAGREE, AGREE + 1),
        ("choice", [pairwise.choice], 0, len(Choice)),
    ]
    for name, columns, low, high in limits:
        if any(column.min() < low or column.max() >= high for column in columns if column.size):
            raise InputError(f"A vote's {name} lies outside {low} to {high - 1}.")
    if len(consultation.details) != statements:
        raise InputError("The details need one entry per statement.")
    groupings = [*consultation.attributes.values(), consultation.polis_groups]
    if any(grouping and len(grouping.group) != participants for grouping in groupings):
        raise InputError(f"A grouping needs one entry per participant, {NONE} for no group.")


def _check_weights(consultation: Consultation) -> None:
    if (weights := consultation.weights) is None:
        return
    if weights.shape != (len(consultation.participants),):
        raise InputError("The weights need one entry per participant.")
    check("weighting", consultation.weighting, Weighting)
    counts = consultation.weighting == "counts"
    for at in np.flatnonzero(~np.isfinite(weights) | (weights < 0))[:1]:
        cause = f"The weight of participant {consultation.participants[at]!r} is {weights[at]:g}"
        raise InputError(cause, "Give each participant zero or more")
    for at in np.flatnonzero(counts & (weights != weights.round()))[:1]:
        cause = f"Participant {consultation.participants[at]!r} counts as {weights[at]:g} people"
        raise InputError(cause, ("Give whole numbers, or ", Option("weights", "survey")))
    if not weights.any():
        raise InputError("Every weight is zero", "Give some participants a weight")


def _check_one_vote_per_cell(consultation: Consultation) -> None:
    votes = consultation.votes
    who, what = votes.participant, votes.statement
    repeats = np.flatnonzero((who[1:] == who[:-1]) & (what[1:] == what[:-1]))
    if repeats.size:
        participant = consultation.participants[votes.participant[repeats[0]]]
        statement = consultation.statements[votes.statement[repeats[0]]]
        raise InputError(
            f"Participant {participant!r} has several votes on statement {statement!r}; "
            "keep only the latest."
        )
