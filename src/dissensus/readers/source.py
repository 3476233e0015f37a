"""Where bytes come from: a file, a folder, or a zip archive that is read in place."""

import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path, PurePath
from typing import IO

import chardet

from dissensus.errors import InputError

MAX_BYTES = 2**30
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


@dataclass(frozen=True, slots=True)
class Source:
    """One file, not yet read. `name` is how messages refer to it."""

    name: str
    open: Callable[[], IO[bytes]]
    size: int = 0

    @property
    def filename(self) -> str:
        """The last part of the name in lower case, for telling formats apart."""
        return PurePath(self.name).name.lower()

    def error(self, cause: str, remedy: str = "", line: int | None = None) -> InputError:
        return InputError(cause, remedy, self.name, line)

    def read_bytes(self) -> bytes:
        too_large = self.error(
            f"is larger than the limit of {MAX_BYTES // 2**20:,} MiB",
            "Remove the columns that are not needed, or split the file",
        )
        if self.size > MAX_BYTES:
            raise too_large
        try:
            with self.open() as file:
                return file.read()
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise self.error(f"cannot be read ({error})", "Check the file") from error

    def read_text(self) -> str:
        data = self.read_bytes()
        encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) or 1)
        try:
            return data.decode(encoding["encoding"] or "utf-8")
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise self.error("is not readable text", "Save it as CSV in UTF-8", line) from error


def source_of(path: str | PathLike[str]) -> Source:
    """The file at `path`."""
    file = Path(path)
    if file.is_dir():
        raise InputError("is a folder", "Name a file inside it", str(path))
    if not file.exists():
        raise InputError("no such file", "Check the path", str(path))
    return Source(str(path), lambda: file.open("rb"), file.stat().st_size)


def sources_in(path: str | PathLike[str]) -> list[Source]:
    """The files of a folder or zip archive in order of name, or a single file on its own."""
    place = Path(path)
    if place.is_dir():
        found = [source_of(file) for file in place.iterdir() if file.is_file()]
    elif place.suffix.lower() == ".zip":
        found = _members(source_of(path))
    else:
        return [source_of(path)]
    # Dot files include the "._name" twins that macOS adds to archives.
    return sorted((s for s in found if not s.filename.startswith(".")), key=lambda s: s.name)


def _members(archive: Source) -> list[Source]:
    try:
        with zipfile.ZipFile(archive.name) as opened:
            entries = [entry for entry in opened.infolist() if not entry.is_dir()]
    except (OSError, zipfile.BadZipFile) as error:
        raise archive.error("is not a readable zip archive", "Download it again") from error

    def open_member(entry: zipfile.ZipInfo) -> IO[bytes]:
        with zipfile.ZipFile(archive.name) as opened:
            return opened.open(entry)  # stays readable after the archive is closed

    return [
        Source(f"{archive.name}/{entry.filename}", partial(open_member, entry), entry.file_size)
        for entry in entries
    ]
