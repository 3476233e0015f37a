"""arena-rank's ratings with its sandwich intervals, holding length equal if the log has it.

A second argument replaces its default penalty on the effect of length.
"""

import json
import sys

import pandas as pd
from arena_rank.models.bradley_terry import BradleyTerry
from arena_rank.models.contextual_bradley_terry import ContextualBradleyTerry
from arena_rank.utils.data_utils import ContextualPairDataset, PairDataset

log = pd.read_csv(sys.argv[1])
if "length_a" in log:
    log["length"] = (log.length_a - log.length_b) / (log.length_a + log.length_b)
    battles = ContextualPairDataset.from_pandas(log, ["length"], reweighted=False)
    penalty = {"reg": float(sys.argv[2])} if sys.argv[2:] else {}
    model = ContextualBradleyTerry(battles.n_competitors, 1, **penalty)
else:
    battles = PairDataset.from_pandas(log)
    model = BradleyTerry(battles.n_competitors)
found = model.compute_ratings_and_cis(battles)
columns = (found[name].tolist() for name in ("ratings", "rating_lower", "rating_upper"))
print(json.dumps(dict(zip(found["competitors"], zip(*columns, strict=True), strict=True))))
