"""Reading a data set with the ordinary readers, and telling when its content has changed."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np

from dissensus.data.annotations import Annotations
from dissensus.data.consultation import Consultation
from dissensus.data.votes import AGREE, DISAGREE
from dissensus.errors import InputError, unknown
from dissensus.experiments.catalogue import DataSet, Kind
from dissensus.readers.consultations.read import read_consultation
from dissensus.readers.labels.read import read_labels
from dissensus.readers.preferences.read import read_preferences
from dissensus.readers.tables.numbers import numbers
from dissensus.readers.tables.read import read_table

_SIDE_FILES = ("participants", "statements", "texts")


@dataclass(frozen=True, eq=False)
class Loaded:
    content: Any  # what its reader gives
    fingerprint: str  # of its files and reading options
    paths: tuple[Path, ...]


def load(dataset: DataSet, place: Path, beside: Path) -> Loaded:
    """Read it from `place`. Side files among its options are found from the folder `beside`."""
    read = _READERS[dataset.kind]
    known = signature(read_labels if dataset.kind == "labels" else read).parameters
    for option in sorted(dataset.options.keys() - known.keys()):
        raise unknown(f"option for reading {dataset.kind} called", option, [*known][1:])
    sides = {
        name: beside / dataset.options[name] for name in _SIDE_FILES if name in dataset.options
    }
    content = read(place, **{**dataset.options, **sides})
    digest = hashlib.sha256(json.dumps(dataset.options, sort_keys=True, default=str).encode())
    for file in [*(sorted(place.iterdir()) if place.is_dir() else [place]), *sides.values()]:
        if file.is_file():
            with file.open("rb") as opened:
                digest.update(file.name.encode() + hashlib.file_digest(opened, "sha256").digest())
    return Loaded(content, digest.hexdigest(), (place, *sides.values()))


def _read_labels(place: Path, **options: Any) -> Annotations:
    """A folder holds `labels.csv`, and perhaps `texts.csv`."""
    if not place.is_dir():
        return read_labels(place, **options)
    if (place / "texts.csv").exists():
        options.setdefault("texts", place / "texts.csv")
    return read_labels(place / "labels.csv", **options)


def read_smartvote(folder: Path) -> Consultation:
    """Every candidate's answer to every question, with their party. Above 0.5 is agreement."""
    answers = read_table(folder / "candidates_reactions.csv")
    people = read_table(folder / "candidates.csv")
    values = numbers(answers, *range(1, len(answers.header)))
    if np.isnan(values).any():
        raise InputError("an answer is missing", "Use the published file", answers.name)
    candidates, questions = answers.filled(0).to_list(), answers.header[1:]
    parties = zip(people.filled(0), people.text(people.require("party_short")), strict=True)
    return Consultation.from_columns(
        np.repeat(candidates, len(questions)),
        questions * len(candidates),
        np.where(values > 0.5, AGREE, DISAGREE).ravel(),
        attributes={"party": dict(parties)},
    )


_READERS: dict[Kind, Callable[..., Any]] = {
    "preferences": read_preferences,
    "consultation": read_consultation,
    "labels": _read_labels,
    "smartvote": read_smartvote,
}
