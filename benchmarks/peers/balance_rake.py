"""Rake each sample with `balance`, and print the weighted approval of the votes that were cast."""

import json
import logging
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from balance import Sample

logging.disable(logging.CRITICAL)
job = json.loads(Path(sys.argv[1]).read_text())
population = pd.DataFrame(job["population"])
# One weighted row for each kind of person is the same target, and much quicker.
kinds = population.value_counts().rename("weight").reset_index().astype({"weight": float})
target = Sample.from_frame(kinds.assign(id=kinds.index.astype(str)), weight_column="weight")
found = []
for sample in job["samples"]:
    people = population.iloc[sample["rows"]].reset_index(drop=True)
    votes = np.array(sample["votes"])
    own = Sample.from_frame(people.assign(id=people.index.astype(str))).set_target(target)
    try:
        raked = own.adjust(method="rake", transformations=None)
    except ValueError:  # a group has nobody in the sample, and its default lumps rare groups
        raked = own.adjust(method="rake")
    weights = raked.df["weight"].to_numpy(float)
    found.append((weights @ (votes > 0) / (weights @ (votes != 0))).tolist())
print(json.dumps(found))
