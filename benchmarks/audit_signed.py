"""`sbgcl` on the signed graphs that it was published on: `python -m benchmarks.audit_signed`."""

import sys

import numpy as np

import dissensus as ds
from benchmarks.harness import DATA, print_table
from dissensus.data.votes import Votes
from dissensus.inference.accuracy import CUT, balanced_accuracy
from dissensus.inference.sbgcl import sbgcl


def accuracy_on(name):
    parts = [
        np.loadtxt(DATA / "signed" / f"{name}-1_{part}.txt", int)
        for part in ("training", "val", "test")
    ]
    sides = (tuple(map(str, range(last + 1))) for last in np.vstack(parts)[:, :2].max(axis=0))
    training, validation, test = (Votes(*edges.T) for edges in parts)
    seen = ds.Consultation(*sides, training)
    prediction = sbgcl(seen, rng=np.random.default_rng(0), validation=validation)
    return balanced_accuracy(test.value > 0, prediction(test.participant, test.statement) >= CUT)


if __name__ == "__main__":
    rows = ([name, f"{accuracy_on(name):.3f}"] for name in sys.argv[1:] or ["review", "bonanza"])
    print_table(["Graph", "Balanced accuracy"], rows)
