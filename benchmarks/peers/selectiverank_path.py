"""Seconds that `selectiverank` takes from an array of ranks to its whole path."""

import json
import os
import sys
import tempfile
import time

import numpy as np
import pandas as pd

ranks = np.load(sys.argv[1])
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)  # it writes intermediate files into the working folder
    from spa.data import PreferenceDataset
    from spa.spa import SelectiveRankAggregator

    start = time.perf_counter()
    table = pd.DataFrame(ranks.T).add_prefix("judge_")
    table.insert(0, "item_name", [f"item_{n}" for n in range(len(table))])
    SelectiveRankAggregator(PreferenceDataset.parse_rankings(table, "rankings")).fit_path()
    print(json.dumps(time.perf_counter() - start))
