"""Uploads. Each is stored under a number. Its own name is only shown, or read as evidence."""

from collections.abc import AsyncIterable, Sequence
from dataclasses import dataclass
from functools import partial
from io import FileIO
from pathlib import Path

from dissensus.errors import InputError
from dissensus.readers.tables.source import Source
from dissensus.storage import unwritable

MOST_FILES = 200


@dataclass(frozen=True)
class Upload:
    """`name` has any folders that the browser gave. Files that came together share a `drop`."""

    name: str
    path: Path
    size: int
    drop: int = 0

    def source(self) -> Source:
        return Source(self.name, partial(FileIO, self.path), self.size)


def announced(files: Sequence[tuple[str, int]], folder: Path, drop: int) -> tuple[Upload, ...]:
    """Places for files of these names and sizes, or a refusal before any byte is sent."""
    if not files:
        raise InputError("There are no files in that", "Drop the file that holds the votes")
    if len(files) > MOST_FILES:
        cause = f"That is more than the limit of {MOST_FILES} files"
        raise InputError(cause, "Drop only those that hold the votes")
    uploads = tuple(
        Upload(name, folder / f"upload-{drop}-{number}", size, drop)
        for number, (name, size) in enumerate(files)
    )
    largest = max(uploads, key=lambda upload: upload.size)
    largest.source().check_size(largest.size)
    Source("This set of files", largest.source().open).check_size(sum(size for _, size in files))
    return uploads


async def receive(upload: Upload, chunks: AsyncIterable[bytes]) -> None:
    """Keep exactly the bytes that were announced, or nothing."""
    changed = InputError("changed while it was being copied", "Drop it again", upload.name)
    arriving = upload.path.with_suffix(".partial")
    try:
        with arriving.open("wb") as file:
            async for chunk in chunks:
                if file.tell() + len(chunk) > upload.size:
                    raise changed
                file.write(chunk)
            if file.tell() < upload.size:
                raise changed
        arriving.replace(upload.path)
    except OSError as error:
        raise unwritable(upload.name, error) from error
    finally:
        arriving.unlink(missing_ok=True)
