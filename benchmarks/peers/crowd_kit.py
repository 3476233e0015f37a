"""crowd-kit's Dawid-Skene, with its default settings, on each of some `task,worker,label` files."""

import json
import os
import sys
import time

import pandas as pd
from crowdkit.aggregation import DawidSkene

results = []
for path in sys.argv[1:]:
    table = pd.read_csv(path)
    read = time.perf_counter()
    model = DawidSkene()
    labels = model.fit_predict(table)
    fitted = time.perf_counter()
    labels.to_csv(f"{path}.out")
    if os.environ.get("SAVE_PROBABILITIES"):
        model.probas_.to_csv(f"{path}.probabilities")
    results.append({"fit": fitted - read, "task": labels.index.tolist(), "label": labels.tolist()})
print(json.dumps(results))
