"""The model of a cell: one of ours by name, or the user's own as `FILE.py:NAME`."""

import runpy
from pathlib import Path

from dissensus.auditing.contenders import Contender, contenders
from dissensus.errors import InputError, unknown
from dissensus.inference.registry import options_of


def model_file(model: str) -> Path | None:
    file, _, _ = model.rpartition(":")
    return Path(file) if file.endswith(".py") else None


def contender(model: str, *, test_only: bool = False, **options: str) -> Contender:
    """Each option that is set goes to those models that take it, so one grid can hold them all."""
    spared = [model] if test_only else []
    if (file := model_file(model)) is None:
        taken = {name: options.get(name) or None for name in options_of(model)}
        return contenders([model], taken, spared)[0]
    defined, name = runpy.run_path(str(file)), model.rpartition(":")[2]
    if name not in defined:
        raise unknown("model", name, defined, str(file))
    if not callable(defined[name]):
        raise InputError(f"{name} cannot be called", "Give a VoteModel", str(file))
    return contenders({model: defined[name]}, {}, spared)[0]
