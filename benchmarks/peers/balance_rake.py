"""Rake each sample with `balance`, and weight the votes that were counted.

Reads a JSON list of samples; prints, for each, every statement's approval and the seconds taken.
"""

import json
import logging
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from balance import Sample

logging.disable(logging.CRITICAL)
warnings.simplefilter("ignore")
job = json.loads(Path(sys.argv[1]).read_text())
population = pd.read_csv(job["population"], dtype=str, usecols=job["attributes"])
# One weighted row for each kind of person is the same target, and much quicker.
kinds = population.value_counts().rename("weight").reset_index().astype({"weight": float})
target = Sample.from_frame(kinds.assign(id=kinds.index.astype(str)), weight_column="weight")
found = []
for sample in job["samples"]:
    people = population.iloc[sample["rows"]].reset_index(drop=True)
    votes = np.array(sample["votes"], float)
    start = time.perf_counter()
    try:
        own = Sample.from_frame(people.assign(id=people.index.astype(str))).set_target(target)
        weights = own.adjust(method="rake", transformations=None).df["weight"].to_numpy(float)
    except ValueError:  # a group has nobody in the sample
        weights = own.adjust(method="rake").df["weight"].to_numpy(float)
    approval = weights @ (votes > 0) / (weights @ (votes != 0))
    found.append({"approval": approval.tolist(), "seconds": time.perf_counter() - start})
print(json.dumps(found))
