"""Runs red-dwarf on each plain table of votes given. Prints the groups and the time taken."""

import csv
import json
import sys
import time

from reddwarf.implementations.base import run_pipeline

results = []
for path in sys.argv[1:]:
    with open(path, newline="") as file:  # noqa: PTH123
        votes = [
            {
                "participant_id": int(row["participant"]),
                "statement_id": int(row["statement"]),
                "vote": int(row["vote"]),
                "modified": 0,
            }
            for row in csv.DictReader(file)
        ]
    start = time.perf_counter()
    groups = run_pipeline(votes, random_state=0).participants_df["cluster_id"].dropna()
    seconds = time.perf_counter() - start
    results.append({"seconds": seconds, "groups": [[int(i), int(g)] for i, g in groups.items()]})
print(json.dumps(results))
