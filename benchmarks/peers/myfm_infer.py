"""The job of `dissensus infer --pairs` with myFM: myfm_infer.py VOTES PAIRS OUTPUT

Rank 8 and 200 sweeps, with one prior for participants and another for statements.
"""

import sys

import myfm
import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix

votes, pairs = (pd.read_csv(path, dtype=str) for path in sys.argv[1:3])
cells = pd.concat([votes, pairs])
(row, participants), (column, statements) = (
    pd.factorize(cells[name]) for name in ("participant", "statement")
)
ones = np.column_stack([row, column + len(participants)]).ravel()
design = csr_matrix((np.ones(len(ones)), ones, np.arange(0, len(ones) + 1, 2)))
model = myfm.MyFMClassifier(rank=8, random_seed=0).fit(
    design[: len(votes)],
    (votes["vote"] == "1").to_numpy(),
    n_iter=200,
    group_shapes=[len(participants), len(statements)],
)
pairs["probability"] = model.predict_proba(design[len(votes) :])
pairs.to_csv(sys.argv[3], index=False)
