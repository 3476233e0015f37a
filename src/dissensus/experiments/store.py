"""Finished cells on disk: a JSON file each, named by everything that its figures depend on."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from dissensus.errors import InputError
from dissensus.experiments.studies.study import Rows
from dissensus.storage import atomic, json_text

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
        try:
            saved = json.loads(self._file(key).read_bytes())
            version, rows = saved["version"], saved["rows"]
        except (OSError, ValueError, KeyError, TypeError):
            return None
        if version != FORMAT_VERSION:
            cause = f"is in format {version}, which this release does not know"
            raise InputError(cause, "Upgrade dissensus", str(self._file(key)))
        return dict(rows)

    def write(self, key: Key, rows: Rows) -> None:
        with atomic(self._file(key)) as file:
            file.write(json_text({"version": FORMAT_VERSION, "key": key, "rows": rows}).encode())
