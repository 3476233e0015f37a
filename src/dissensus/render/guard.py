"""The one guard for every output: it can be written, and it harms no input."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from dissensus.errors import InputError

STANDARD_INPUT = Path("-")


def check_outputs(
    outputs: Iterable[Path],
    inputs: Collection[Path],
    *,
    folders: Collection[Path] = (),
    shards: bool = False,
) -> None:
    """Refuse the first of the files, or of the `folders` that will get new files, that fails.

    If the inputs are `shards`, every file in their folder is read, whatever its name.
    """
    taken: set[Path] = set()
    for output in [*outputs, *folders]:
        target = output.resolve()
        is_folder = output in folders
        cause = (
            "is named for two outputs" * (target in taken)
            or _unwritable(target, is_folder)
            or _harm(target / "figure.svg" if is_folder else target, inputs, shards)
        )
        if cause:
            raise InputError(cause, "Choose another path for the output", str(output))
        taken.add(target)


def _unwritable(target: Path, is_folder: bool) -> str | None:
    try:
        if not target.parent.is_dir():
            return "its folder does not exist"
        if target.exists() and not (target.is_dir() if is_folder else target.is_file()):
            return f"is not a {'folder' if is_folder else 'file'}"
        if not os.access(target if target.exists() else target.parent, os.W_OK):
            return "is read-only"
    except OSError as error:
        return f"cannot be written ({error.strerror})"
    return None


def _harm(target: Path, inputs: Iterable[Path], shards: bool) -> str | None:
    for source in inputs:
        if target.exists() and _holds(source, target):
            return "is part of the input, and would be overwritten"
        if target.parent == source.resolve() and (shards or _would_join(source, target)):
            return f"would be read as a part of {source} from then on"
    return None


def _holds(source: Path, target: Path) -> bool:
    with suppress(OSError):
        status = os.fstat(0) if source == STANDARD_INPUT else source.stat()
        return os.path.samestat(status, target.stat()) or target.is_relative_to(source.resolve())
    return False


def _would_join(export: Path, target: Path) -> bool:
    from dissensus.readers.consultations.export_files import would_join

    return would_join(export, target)
