import shutil

import pytest

MODELS = '''
import os, signal
from pathlib import Path

HERE = Path(__file__).parent


def coin(seen, *, rng):
    chance = rng.random(len(seen.statements))
    return lambda participant, statement: chance[statement] + 0 * participant


def broken(seen, *, rng):
    raise RuntimeError("no luck")


def fatal(seen, *, rng):
    """The same as `coin`, but kills the process that first finds the file `armed`."""
    try:
        (HERE / "armed").unlink()
    except FileNotFoundError:
        return coin(seen, rng=rng)
    os.kill(os.getpid(), signal.SIGKILL)
'''
PLAN = """
version = 1

[datasets.town]
kind = "consultation"
path = "town_centre"

[experiments.mine]
study = "audit"
dataset = "town"
model = ["mean", "models.py:fatal", "models.py:coin"]
seed = [0, 1]
"""


@pytest.fixture
def plan(write, examples, tmp_path):
    """A small plan, with a model of one's own that can kill its process."""
    shutil.copytree(examples / "town_centre", tmp_path / "town_centre")
    write(MODELS, "models.py")
    return write(PLAN, "plan.toml")


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("DISSENSUS_CACHE", str(tmp_path / "cache"))
