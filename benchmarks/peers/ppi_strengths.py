"""Strengths by prediction-powered inference, for samples of people's votes.

Run in ppi-python's environment, on an archive of the design matrix, both sets of points and the
samples. Gives Bradley-Terry strengths by `ppi_logistic_pointestimate`, with its tuned weight;
or null where that fails.
"""

import json
import sys

import numpy as np
from ppi_py import ppi_logistic_pointestimate

given = np.load(sys.argv[1])
design, people, judge, battle = (given[name] for name in ("design", "people", "judge", "battle"))
found = []
for sample in given["samples"]:
    unseen = np.setdiff1d(np.arange(len(judge)), battle[sample])
    # Its logistic regression takes 0 or 1, so each battle is two halves, and a tie splits them.
    seen, rest = (np.tile(rows, 2) for rows in (battle[sample], unseen))
    halves = [
        np.r_[points >= 0.5, points > 0.5].astype(float)
        for points in (people[sample], judge[battle[sample]], judge[unseen])
    ]
    try:
        fitted = ppi_logistic_pointestimate(design[seen], *halves[:2], design[rest], halves[2])
        found.append([0.0, *fitted[:-1].tolist()])
    except np.linalg.LinAlgError:
        found.append(None)
print(json.dumps(found))
