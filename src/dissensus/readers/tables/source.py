"""Where bytes come from: a file, standard input, a folder, or an archive that is read in place."""

import gzip
import io
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from os import PathLike
from pathlib import Path, PurePath
from typing import IO

from dissensus.errors import InputError
from dissensus.hints import Option, Phrase

MAX_BYTES = 2**30
_UNPACKED_ON_TRUST = 2**26
_HEAD_BYTES = 2**15
_SAMPLE_LINES = 500


@dataclass(frozen=True)
class Source:
    """One file, read when first needed. Its `name` is for messages and evidence, never a path."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    size: int = 0  # 0 for a pipe
    given_encoding: str | None = None

    @property
    def filename(self) -> str:
        """The last part of the name in lower case, for telling formats apart."""
        return PurePath(self.name).name.lower()

    @property
    def suffix(self) -> str:
        return PurePath(self.filename.removesuffix(".gz")).suffix

    def error(self, cause: Phrase, remedy: Phrase = "", line: int | None = None) -> InputError:
        return InputError(cause, remedy, self.name, line)

    def check_size(self, size: int) -> None:
        if size > MAX_BYTES:
            cause = f"holds more than the limit of {MAX_BYTES // 2**20:,} MiB"
            raise self.error(cause, "Remove the columns that are not needed, or split the file")

    @cached_property
    def data(self) -> bytes:
        """The content, unpacked if it is gzip."""
        self.check_size(self.size)
        try:
            with self.open() as file:
                data = file.read() if self.size else self._drain(file)
            return self._gunzip(data) if data.startswith(b"\x1f\x8b") else data
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise self.error(f"cannot be read ({error})", "Check that it is whole") from error

    @cached_property
    def encoding(self) -> str:
        """As given, or as detected from the cells that are not ASCII: the rest say nothing."""
        if self.given_encoding or self.is_ascii:
            return self.given_encoding or "ascii"
        sample = self.data
        if b"\0" not in sample:  # as in UTF-16, which has no such cells
            lines = islice(
                (line for line in io.BytesIO(sample) if not line.isascii()), _SAMPLE_LINES
            )
            cells = re.split(rb"[,;\t\r\n]", b"".join(lines))
            sample = b" ".join(cell for cell in cells if not cell.isascii())
        import chardet

        found = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB)
        return found["encoding"] or "utf-8"

    @cached_property
    def is_ascii(self) -> bool:
        return not self.given_encoding and self.data.isascii() and b"\0" not in self.data

    @property
    def is_unicode(self) -> bool:
        return self.encoding.lower().startswith(("ascii", "utf"))

    def read_as(self, encoding: str) -> "Source":
        data = self.data
        return Source(self.name, partial(io.BytesIO, data), len(data), encoding)

    @cached_property
    def text(self) -> str:
        remedy = ("Save it as CSV in UTF-8, or give its ", Option("encoding"))
        try:
            return self.data.decode(self.encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            line = self.data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise self.error(f"is not readable text in {self.encoding}", remedy, line) from error
        except (LookupError, ValueError):
            cause = f"There is no encoding {self.encoding!r}"
            raise InputError(cause, "Give one such as utf-8, windows-1250 or shift_jis") from None

    @cached_property
    def utf8(self) -> bytes:
        if self.is_ascii:
            return self.data
        text = self.text
        del vars(self)["text"]  # up to four times the size of the file
        return text.encode(errors="replace")

    @cached_property
    def head(self) -> str:
        """The start of the text, by which formats are told apart."""
        return self.utf8[:_HEAD_BYTES].decode(errors="ignore")

    def _drain(self, pipe: IO[bytes]) -> bytes:
        held = io.BytesIO()
        while chunk := pipe.read(2**20):
            held.write(chunk)
            self.check_size(held.tell())
        return held.getvalue()

    def _gunzip(self, packed: bytes) -> bytes:
        with gzip.GzipFile(fileobj=io.BytesIO(packed)) as file:
            if len(data := file.read(_UNPACKED_ON_TRUST)) < _UNPACKED_ON_TRUST:
                return data
            # Measure before keeping more: a few megabytes can unpack to many gigabytes.
            self.check_size(file.seek(MAX_BYTES + 1))
            file.seek(0)
            return file.read()


@dataclass(frozen=True)
class Folder:
    """The files of a folder or archive, wherever their bytes are kept."""

    name: str
    files: tuple[Source, ...]

    def __str__(self) -> str:
        return self.name


def source_of(path: str | PathLike[str]) -> Source:
    """The file at `path`, or standard input for "-"."""
    if str(path) == "-":
        return Source("standard input", lambda: sys.stdin.buffer)
    file = Path(path)
    if file.is_dir():
        raise InputError("is a folder", "Name a file inside it", str(path))
    if not file.exists():
        raise InputError("no such file", "Check the path", str(path))
    return Source(str(path), lambda: file.open("rb"), file.stat().st_size)


def sources_in(path: str | PathLike[str] | Folder) -> list[Source]:
    """The files of a folder or zip archive in order of name, or a single file on its own."""
    if isinstance(path, Folder):
        found = list(path.files)
    elif Path(path).is_dir():
        found = [source_of(file) for file in Path(path).iterdir() if file.is_file()]
    elif Path(path).suffix.lower() == ".zip":
        found = members_of(source_of(path))
    else:
        return [source_of(path)]
    # Dot files include the "._name" twins that macOS adds to archives.
    return sorted((s for s in found if not s.filename.startswith(".")), key=lambda s: s.name)


def members_of(archive: Source) -> list[Source]:
    try:
        with archive.open() as file, zipfile.ZipFile(file) as opened:
            entries = [entry for entry in opened.infolist() if not entry.is_dir()]
    except (OSError, zipfile.BadZipFile) as error:
        raise archive.error("is not a readable zip archive", "Download it again") from error
    archive.check_size(sum(entry.file_size for entry in entries))
    return [
        Source(f"{archive.name}/{each.filename}", partial(_member, archive, each), each.file_size)
        for each in entries
    ]


@contextmanager
def _member(archive: Source, entry: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    with archive.open() as file, zipfile.ZipFile(file) as opened, opened.open(entry) as member:
        yield member
