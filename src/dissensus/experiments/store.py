"""Finished cells on disk: a JSON file each, named by everything that its figures depend on."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from dissensus.errors import InputError
from dissensus.experiments.studies.study import Rows
from dissensus.public import Place, public
from dissensus.storage import atomic, json_text, jsonable

FORMAT_VERSION = 1

Key = Mapping[str, object]


@dataclass(frozen=True)
class Store:
    folder: Path

    def _file(self, key: Key) -> Path:
        digest = hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()
        return self.folder / f"{digest[:32]}.json"

    def read(self, key: Key) -> Rows | None:
        """`None` for a cell that was never finished, or whose file is damaged."""
        cell = _opened(self._file(key))
        return cell and cell[1]

    def write(self, key: Key, rows: Rows) -> None:
        with atomic(self._file(key)) as file:
            cell = jsonable({"version": FORMAT_VERSION, "key": key, "rows": rows})
            file.write(json_text(cell).encode())


def _opened(file: Path) -> tuple[dict[str, Any], Rows] | None:
    try:
        saved = json.loads(file.read_bytes())
        version, key, rows = saved["version"], saved["key"], saved["rows"]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    if version != FORMAT_VERSION:
        cause = f"is in format {version}, which this release does not know"
        raise InputError(cause, "Upgrade dissensus", str(file))
    return key, dict(rows)


@public
def read_cells(out: Place) -> dict[str, pl.DataFrame]:
    """Every cell that runs have saved, whichever release computed it, as tables named STUDY-TABLE.

    Args:
        out: The folder of a run.
    """
    if not (folder := Path(out) / "cells").is_dir():
        raise InputError("holds no cells", "Give the folder of a run of experiments", str(out))
    tables: dict[str, list[dict[str, object]]] = {}
    for key, rows in filter(None, map(_opened, sorted(folder.glob("*.json")))):
        origin = {"release": key["dissensus"], "data": key["data"], **key["settings"]}
        for name, own in rows.items():
            tables.setdefault(f"{key['study']}-{name}", []).extend({**origin, **row} for row in own)
    return {name: pl.DataFrame(rows, infer_schema_length=None) for name, rows in tables.items()}
