"""Seconds that `pabutools` takes to read a Pabulib file, and to run equal shares on it."""

import json
import sys
import time

from pabutools.election import Cost_Sat, parse_pabulib
from pabutools.rules import method_of_equal_shares

file, completion, merged = sys.argv[1:]
start = time.perf_counter()
instance, profile = parse_pabulib(file)
read = time.perf_counter()
step = 1 if completion == "add1" else None
profile = profile.as_multiprofile() if merged == "merged" else profile
won = method_of_equal_shares(instance, profile, Cost_Sat, voter_budget_increment=step)
seconds = {"reading": read - start, "rule": time.perf_counter() - read}
print(json.dumps({**seconds, "chosen": sorted(project.name for project in won)}))
