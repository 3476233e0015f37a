"""One reading of one input: each column's role, what was left out, and what is still in doubt.

A reader that meets a doubt records the question and goes on with the likelier answer, so that one
message can list them all. Nothing is returned while a question is open.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from functools import partial, wraps
from os import PathLike
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus import progress
from dissensus.data.names import key
from dissensus.errors import InputError, Undecided
from dissensus.hints import Answer, Option, Question, Shareable, with_options
from dissensus.interpretation import LEFT_OUT, Column, Direction, Interpretation
from dissensus.readers.options import Options
from dissensus.readers.tables.source import Folder, Source, source_of
from dissensus.readers.tables.table import Table
from dissensus.wording import counted, shortened

P = ParamSpec("P")
R = TypeVar("R")

_PREVIEW_ROWS, _PREVIEW_CHARACTERS = 8, 80
_TRIED_UP_TO_BYTES = 2**22
_NAME_SOMETHING = ("keep", "lower", "higher", "rename")
_ALWAYS_APPLY = ("keep_case",)


class Reading:
    def __init__(self, options: Options, roles: Sequence[str] = ()) -> None:
        self.options, self._roles = options, tuple(roles)
        self.name = ""
        self.notes: list[str] = []
        self.evidence: list[str] = []
        self.voters: Sequence[str] = ()  # the headers of the columns that are voters
        self.filters: set[int] = set()  # the places of the columns that conditions are about
        self.withdrawn: set[str] = set()  # items
        self.recused: set[tuple[str, str]] = set()  # reviewers and items
        self._questions: dict[str, tuple[Question, int | None]] = {}  # by text, with its line
        self._table: Table | None = None
        self._columns: dict[int, tuple[str, str, Direction | None]] = {}
        self._applied: set[str | tuple[str, str]] = set(_ALWAYS_APPLY)

    def account_for(self, table: Table) -> None:
        """Take `table` as the one whose every column must get a role."""
        self._table, self.name = table, table.name

    def assign(
        self,
        table: Table,
        columns: int | Iterable[int],
        role: str,
        why: str,
        direction: Direction | None = None,
    ) -> None:
        for column in [columns] if isinstance(columns, int) else columns:
            named = table.header[column] in table.roles and not direction
            self._columns[table.places[column]] = role, "as was given" if named else why, direction

    def free(self, table: Table) -> list[int]:
        """The columns that have no role yet."""
        return [column for column, place in enumerate(table.places) if place not in self._columns]

    def leave_columns(
        self, table: Table, columns: Sequence[int], why: str, role: str = "unused"
    ) -> None:
        """`why` follows a colon, suits one column or several, and quotes nothing from the file."""
        self.assign(table, columns, role, why)
        if columns:
            shared = f"Left out {counted(len(columns), 'column')}: {why}."
            self.notes.append(Shareable(f"Left out {table.listed(columns)}: {why}.", shared=shared))

    def leave_rows(
        self,
        table: Table,
        unwanted: pl.Series | NDArray[np.bool_],
        why: str,
        *hint: str | Option,
        noun: str = "row",
        exactly: str = "",
    ) -> Table:
        """`why` quotes nothing from the file. The analyst is told `exactly` why, if that does."""
        mask = pl.Series(unwanted).fill_null(False)
        if not mask.any():
            return table
        gone = f"Left out {counted(int(mask.sum()), noun)}"
        self.notes.append(Shareable(f"{gone} {exactly or why}.", *hint, shared=f"{gone} {why}."))
        return table.where(~mask)

    def doubt(self, text: str, *answers: Answer, line: int | None = None) -> None:
        self._questions.setdefault(text, (Question(text, answers), line))

    def doubt_columns(
        self, table: Table, columns: Sequence[int], text: str, *others: Answer
    ) -> None:
        """Ask whether some columns count, and go on without them."""
        if columns:
            titles = [table.title(column) for column in columns]
            them = table.listed(columns)
            self.assign(table, columns, "unused", "in doubt")
            self.doubt(
                text,
                Answer(f"Leave out {them}", (Option("ignore", titles),)),
                Answer(f"Count {them}", (Option("keep", titles),)),
                *others,
            )

    def applies(self, *options: str) -> None:
        """Say that these options have a meaning for this input."""
        self._applied.update(options)

    def named(self, option: str, name: str) -> bool:
        """Whether one of the options that list names, such as `keep`, holds this one."""
        given = getattr(self.options, option)
        found = [each for each in given if each == name]
        found = found or [each for each in given if key(each) == key(name)]
        self._applied.update((option, each) for each in found)
        return bool(found)

    def kept(self, name: str) -> bool:
        return self.named("keep", name)

    def insists_on(self, table: Table, column: int) -> bool:
        """Whether the user has said that a column holds answers."""
        if not (self.options.keep or self.options.lower or self.options.higher):
            return False
        title = table.title(column)
        names = map(key, (*self.options.lower, *self.options.higher))
        return self.kept(title) or key(title) in names

    def settles(self, table: Table, column: int) -> bool:
        """Whether the user has said which of a column's values count."""
        if table.places[column] in self.filters or self.kept(table.title(column)):
            self.assign(table, column, "filter", "as was given")
            return True
        return False

    def finish(self, unused: str = "Did not use", *, strict: bool = True) -> Interpretation:
        """Raise the open questions; or else refuse, if `strict`, an option that did nothing."""
        if table := self._table:
            filters = [
                column for column in self.free(table) if table.places[column] in self.filters
            ]
            self.assign(table, filters, "filter", "as was given")
            if free := self.free(table):
                shared = f"{unused} {counted(len(free), 'column')}."
                self.notes.append(Shareable(f"{unused} {table.listed(free)}.", shared=shared))
        if self._questions:
            raise self.undecided()
        if self._table:
            self._check_short_rows(self._table)
        for option in self._idle_options() if strict else ():
            raise InputError((option, " has no effect on this file"), "Leave it out", self.name)
        return self.interpretation()

    def _idle_options(self) -> Iterator[Option]:
        for name in (each.name for each in fields(self.options)):
            given = getattr(self.options, name)
            if name not in _NAME_SOMETHING:
                if given is not False and given not in (None, (), {}) and name not in self._applied:
                    yield Option(name)
            elif idle := [each for each in given if (name, each) not in self._applied]:
                yield Option(name, {idle[0]: given[idle[0]]} if name == "rename" else idle[:1])

    def _check_short_rows(self, table: Table) -> None:
        """A row may stop early where only remarks or later choices would follow."""
        if table.short is None:
            return
        line, cells = table.short
        roles = {
            c: self._columns.get(place, ("unused",))[0] for c, place in enumerate(table.places)
        }
        harmless = {*LEFT_OUT, "status", "time", "filter"}
        cut = [
            table.title(column)
            for column, role in roles.items()
            if table.places[column] >= cells and role not in harmless and not role[-1].isdigit()
        ]
        if cut and not self.kept(cut[-1]):
            cause = f"the header has {len(table.titles)} cells but this row has {cells}"
            remedy = (
                "Fill it up; or if only its last cells are missing, add ",
                Option("keep", cut[-1:]),
            )
            raise InputError(cause, remedy, table.name, line)

    def undecided(self, raised: InputError | None = None) -> Undecided:
        """The open questions, with any that `raised` adds."""
        questions = dict(self._questions)
        if isinstance(raised, Undecided):
            questions |= {question.text: (question, raised.line) for question in raised.questions}
        _, line = next(iter(questions.values()))
        if line is None and self._table is not None:
            line = self._table.header_line or None
        file = self.name or (raised.file if raised else None)
        return Undecided((question for question, _ in questions.values()), file, line)

    def interpretation(self) -> Interpretation:
        said = tuple(self.evidence), tuple(self.notes)
        if (table := self._table) is None:
            return Interpretation((), (), 0, *said)
        columns = tuple(
            Column(table.titles[place], *self._columns.get(place, ("unused", "it plays no part")))
            for place in table.places
        )
        rows = table.cells.head(_PREVIEW_ROWS).rows()
        preview = tuple(map(_shortened, rows))
        return Interpretation(columns, preview, len(table), *said, self._roles, tuple(self.voters))

    @contextmanager
    def running(self) -> Iterator[None]:
        """An error after a doubt may come of the guess that was made, so the doubt goes first."""
        try:
            with progress.task("Reading"):
                yield
        except InputError as error:
            error.file = error.file or self.name or None
            raised = self.undecided(error) if self._questions else error
            raised.interpretation = self.interpretation()
            raise raised from error.__cause__


def _shortened(row: tuple[str | None, ...]) -> tuple[str | None, ...]:
    if max(map(len, filter(None, row)), default=0) <= _PREVIEW_CHARACTERS:
        return row
    return tuple(cell and shortened(cell, _PREVIEW_CHARACTERS) for cell in row)


def answerable(read: Callable[P, R]) -> Callable[P, R]:
    """Let the `Undecided` that a reader raises try answers out, where that is quick."""

    @wraps(read)
    def reader(*positional: P.args, **options: P.kwargs) -> R:
        if not positional:
            return read(*positional, **options)
        origin: Any = positional[0]
        if isinstance(origin, str | PathLike) and str(origin) == "-":
            origin = source_of(origin)  # which holds what it has read, as a pipe does not
        attempt = partial(_attempt, read, (origin, *positional[1:]), options)
        try:
            return attempt(())  # type: ignore[no-any-return]
        except Undecided as undecided:
            if _size(origin) <= _TRIED_UP_TO_BYTES:
                undecided.attempt = attempt
            raise

    return reader


def _attempt(
    read: Callable[..., Any],
    positional: Sequence[object],
    options: Mapping[str, Any],
    more: Sequence[Option],
) -> Any:
    return read(*positional, **with_options(options, more))


def _size(origin: Any) -> int:
    if isinstance(origin, Source):
        return len(origin.data)
    if isinstance(origin, Folder):
        return sum(file.size for file in origin.files)
    if isinstance(origin, str | PathLike):
        path = Path(origin)
        return sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path]))
    return 8 * int(np.prod(getattr(origin, "shape", _TRIED_UP_TO_BYTES)))
