"""Kernels, wherever the package is installed."""

import runpy

import numba
import pytest

from dissensus import compiled

MODULE = """
from dissensus.compiled import kernel

@kernel()
def twice(number):
    return 2 * number
"""


@pytest.mark.parametrize("writable", [True, False])
def test_a_kernel_runs_whether_or_not_it_can_be_cached(writable, write, tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(compiled._compilation, "label", "first run only")
    if not writable:
        # Files in place of the folders, since permissions do not stop an administrator.
        write("", "__pycache__")
        for variable in ("HOME", "XDG_CACHE_HOME"):
            monkeypatch.setenv(variable, str(write("", "home")))
    twice = runpy.run_path(write(MODULE, "doubling.py"), run_name=__name__)["twice"]
    assert twice(21) == 42
    assert twice.signatures
    assert any(tmp_path.rglob("*.nbi")) == writable
    assert ("NUMBA_CACHE_DIR" in compiled._compilation.label) != writable
