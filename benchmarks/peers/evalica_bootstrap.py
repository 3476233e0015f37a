"""Seconds that evalica takes for Bradley-Terry with 1,000 bootstrap rounds on an LLMFAO log."""

import json
import sys
import time

import evalica
import pandas as pd

WINNERS = {"left": evalica.Winner.X, "right": evalica.Winner.Y, "tie": evalica.Winner.Draw}

log = pd.read_csv(sys.argv[1], dtype=str)
start = time.perf_counter()
found = evalica.bootstrap(
    evalica.bradley_terry,
    log["left"],
    log["right"],
    log["winner"].map(WINNERS),
    n_resamples=1000,
    bootstrap_method="percentile",
    random_state=0,
)
seconds = time.perf_counter() - start
print(json.dumps({"seconds": seconds, "scores": found.result.scores.to_dict()}))
