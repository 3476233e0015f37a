"""The papers' data sets: where each comes from, and where it lies on this machine."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.progress import notice, track
from dissensus.storage import cache_folder

Kind = Literal["preferences", "consultation", "labels", "smartvote"]

_RAW_FILES = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class DataSet:
    kind: Kind
    path: str  # a file or folder, within a data folder; a file's ending may be left off
    source: str = ""
    licence: str = ""
    credit: str = ""
    supply: str = ""  # what the user must provide, where nothing can be downloaded
    files: Mapping[str, Sequence[str]] = field(default_factory=dict)  # commit, path, SHA-256
    options: Mapping[str, Any] = field(default_factory=dict)  # for its reader


def catalogue() -> dict[str, DataSet]:
    entries = tomllib.loads(files(__package__).joinpath("catalogue.toml").read_text("utf-8"))
    return {name: DataSet(**entry) for name, entry in entries.items()}


def locate(dataset: DataSet, folder: Path | None = None) -> Path | None:
    """Where it lies in `folder` or else in the cache, if it is in either."""
    cache = cache_folder() / "data"
    for root in filter(None, [folder, cache]):
        place = root / dataset.path
        if root == cache and not all((root / name).exists() for name in dataset.files):
            continue  # a download that was cut short
        if place.exists():
            return place
        if named := sorted(place.parent.glob(f"{place.name}[._]*")):
            return named[0]
    return None


def download(dataset: DataSet, host: str = _RAW_FILES) -> None:
    """Fetch its files into the cache. One that fails its checksum is not kept."""
    import pooch

    pooch.get_logger().setLevel("WARNING")
    notice(f"Downloading from {dataset.source} ({dataset.licence}; {dataset.credit}).")
    repository = dataset.source.removeprefix("github.com/")
    for name, (commit, path, checksum) in track(dataset.files.items(), "Downloading"):
        address, target = (
            f"{host}/{repository}/{commit}/{quote(path)}",
            cache_folder() / "data" / name,
        )
        try:
            pooch.retrieve(address, f"sha256:{checksum}", target.name, target.parent)
        except (OSError, ValueError) as error:
            cause = "does not match its checksum" if "SHA256" in str(error) else "cannot be fetched"
            remedy = (
                f"Try again, or put the file at {name} in a folder and give that as ",
                Option("data"),
            )
            raise InputError(f"{address} {cause}", remedy) from error
