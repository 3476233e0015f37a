"""Which of the uploaded files is what. Where their names do not say, the user is asked."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from dissensus.app.jobs import side_files
from dissensus.app.plan import UNUSED, VOTES
from dissensus.app.reading_settings import KINDS
from dissensus.app.uploads import Upload
from dissensus.data.names import key
from dissensus.errors import InputError
from dissensus.readers.tables.source import Folder, Source, members_of, sources_in

if TYPE_CHECKING:
    from dissensus.readers.inspection import Kind


@dataclass(frozen=True)
class Input:
    """A file, or the files of one export.

    Attributes:
        path: What a command calls it, once any `preparation` is done.
        role: `None` while that is open.
        spare: It came with an export, which does not need it.
    """

    origin: Source | Folder
    drop: int
    path: str
    preparation: str = ""
    role: str | None = None
    spare: bool = False

    @property
    def name(self) -> str:
        return self.origin.name

    def opened(self) -> Source | Folder:
        """A copy to read, since a source keeps its bytes from then on."""
        return deepcopy(self.origin)


def inputs_of(uploads: Sequence[Upload]) -> list[Input]:
    folders: dict[str, list[Input]] = {}
    found: list[Input] = []
    for upload in uploads:
        if upload.source().suffix == ".zip":
            found += _unpacked(upload)
        else:
            folder = upload.name.rpartition("/")[0]
            folders.setdefault(folder, []).append(Input(upload.source(), upload.drop, upload.name))
    return [*found, *(each for name, files in folders.items() for each in _gathered(name, files))]


def _unpacked(archive: Upload) -> Iterator[Input]:
    folder = archive.name[: -len(".zip")]
    unpack = f"Unpack {archive.name} into a folder called {folder}."
    members = sources_in(Folder(archive.name, tuple(members_of(archive.source()))))
    if not members:
        raise InputError("holds no files", "Download it again", archive.name)
    paths = (folder + member.name.removeprefix(archive.name) for member in members)
    files = [Input(m, archive.drop, path, unpack) for m, path in zip(members, paths, strict=True)]
    return _gathered(archive.name, files)


def _gathered(folder: str, files: list[Input]) -> Iterator[Input]:
    """The files of an export become one input. Loose ones need not, if options can name them."""
    parts = _export(folder, files)
    names = {part.name for part in parts.values()}
    spare = [replace(each, spare=bool(parts)) for each in files if each.name not in names]
    if parts and (folder or parts.keys() - {"votes", *side_files("consultation")}):
        name = folder or "export"
        gather = "" if folder else f"Put the export's files in a folder called {name}."
        drop = min(each.drop for each in files)
        yield Input(Folder(name, tuple(parts.values())), drop, name, gather)
    else:
        yield from (each for each in files if each.name in names)
    yield from spare


def _export(folder: str, files: list[Input]) -> dict[str, Source]:
    """By role, the files that make a consultation's export, if any do."""
    from dissensus.readers.consultations.export_files import export_sources
    from dissensus.readers.inspection import kind_of

    parts: dict[str, Source] = {}
    sources = tuple(each.origin for each in files if isinstance(each.origin, Source))
    with suppress(InputError):  # a broken file is reported when it is read
        parts = export_sources(Folder(folder, sources)) if folder or sources[1:] else {}
        if "votes" in parts and kind_of(deepcopy(parts["votes"]), {}) != "consultation":
            return {}
    return parts


def votes_among(inputs: Sequence[Input], roles: Mapping[str, str]) -> list[Input]:
    """Those that could hold the votes: the first to come that are not named like a side file."""
    if said := [each for each in inputs if roles.get(each.name) == VOTES]:
        return said
    free = [each for each in inputs if each.name not in roles and not each.spare] or list(inputs)
    likely = [each for each in free if not any(_named_role(each, kind) for kind in KINDS)] or free
    return [each for each in likely if each.drop == min(other.drop for other in likely)]


def with_roles(
    inputs: Sequence[Input], votes: Input, kind: "Kind", roles: Mapping[str, str]
) -> list[Input]:
    """The votes come first. What the user said goes before what a name says."""
    others = [each for each in inputs if each is not votes]
    known = {UNUSED, *side_files(kind)}
    found = {each.name: roles[each.name] for each in others if roles.get(each.name) in known}
    for each in (each for each in others if each.name not in found):
        if (role := _named_role(each, kind)) and role not in found.values():
            found[each.name] = role
        elif each.spare:
            found[each.name] = UNUSED
    return [replace(votes, role=VOTES), *(replace(e, role=found.get(e.name)) for e in others)]


def _named_role(file: Input, kind: "Kind") -> str | None:
    stem = key(PurePosixPath(file.name).stem.partition(" (")[0])
    named = (name for name, side in side_files(kind).items() if stem.endswith(side.endings))
    return next(named, None) if isinstance(file.origin, Source) else None
