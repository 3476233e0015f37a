"""All that a user has said so far. Each screen has the address of one plan, which never changes,
so that Reload, Back and a second tab lose nothing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from dissensus.app.settings import Entered
from dissensus.app.uploads import Upload
from dissensus.hints import Option, with_options

if TYPE_CHECKING:
    from dissensus.readers.inspection import Kind

VOTES, UNUSED = "votes", "unused"

# What is said of a column takes back these earlier words about it.
_OVERRULES = {
    "lower": ("higher",),
    "higher": ("lower",),
    "keep": ("ignore",),
    "ignore": ("keep", "lower", "higher", "columns"),
    "columns": ("ignore", "columns"),
}


class Said(NamedTuple):
    """An answer to a reader's `question`, or a correction."""

    label: str
    options: tuple[Option, ...]
    question: str = ""


@dataclass(frozen=True)
class Plan:
    """
    Attributes:
        roles: By name, what the user says a file is: `VOTES`, `UNUSED` or a side file's keyword.
        kind: What to read the votes as, if not as what they look like.
        answers: In the order given.
        job: Its key in `JOBS`. Without one, the screen is the reading.
        entered: The settings of all jobs, so that a title or a weight outlasts a change of job.
    """

    uploads: tuple[Upload, ...]
    example: bool = False
    roles: Mapping[str, str] = field(default_factory=dict)
    kind: "Kind | None" = None
    answers: tuple[Said, ...] = ()
    job: str | None = None
    entered: Entered = field(default_factory=dict)

    @property
    def reading(self) -> Self:
        """As much of it as decides how the files are read."""
        return replace(self, job=None, entered={})

    @property
    def options(self) -> dict[str, Any]:
        """The answers as keywords for a reader."""
        options: dict[str, Any] = {}
        for option in (option for answer in self.answers for option in answer.options):
            options = with_options(_without_opposites(options, option), [option])
        return options

    def adding(self, uploads: tuple[Upload, ...]) -> Self:
        """A file with the name of an earlier one is its correction, and takes its place."""
        kept = {old.name: old for old in self.uploads}
        for new in uploads:
            old = self.corrected_by(new) or new
            kept[old.name] = replace(new, name=old.name, drop=old.drop)
        return replace(self, uploads=tuple(kept.values()))

    def corrected_by(self, new: Upload) -> Upload | None:
        """One file of a folder comes again without the folder's name."""
        same = [old for old in self.uploads if old.name == new.name]
        same = same or [old for old in self.uploads if old.name.endswith(f"/{new.name}")]
        return same[0] if len(same) == 1 else None

    def using(self, name: str, role: str) -> Self:
        """Other votes start afresh: nothing that was said of the old ones need hold for them."""
        others = {file: UNUSED if was == role else was for file, was in self.roles.items()}
        roles = {**others, name: role}
        if role == VOTES:
            return type(self)(self.uploads, self.example, roles)
        return replace(self, roles=roles)

    def saying(self, label: str, options: tuple[Option, ...], question: str = "") -> Self:
        return self._with((*self.answers, Said(label, options, question)))

    def undoing(self, at: int) -> Self:
        return self._with((*self.answers[:at], *self.answers[at + 1 :]))

    def without(self, names: Iterable[str]) -> Self:
        return replace(self, roles={**self.roles, **dict.fromkeys(names, UNUSED)})

    def _with(self, answers: tuple[Said, ...]) -> Self:
        """Weights and quotas are entered by row, and another reading may have other rows."""
        entered = {n: texts for n, texts in self.entered.items() if n not in ("criteria", "quota")}
        return replace(self, answers=answers, entered=entered)


def _without_opposites(options: Mapping[str, Any], later: Option) -> dict[str, Any]:
    """
    >>> _without_opposites({"lower": ["a"], "columns": {"item": "a"}}, Option("ignore", ["a"]))
    {}
    """
    kept = dict(options)
    named: Any = later.value.values() if isinstance(later.value, Mapping) else later.value
    for name in kept.keys() & _OVERRULES.get(later.name, ()):
        if isinstance(earlier := kept.pop(name), Mapping):
            rest: Any = {role: header for role, header in earlier.items() if header not in named}
        else:
            rest = [header for header in earlier if header not in named]
        if rest:
            kept[name] = rest
    return kept
