"""Time and peak memory of the whole default audit: `python -m benchmarks.audit_scale`."""

import tempfile
from pathlib import Path

from benchmarks.consult_scale import large_consultation
from benchmarks.group_stability import save_votes
from benchmarks.harness import COMMAND, DATA, print_table, run_process


def rows(folder):
    large = save_votes(large_consultation(), Path(folder, "votes.csv"))
    for name, arguments in {
        "seattle": [DATA / "polis" / "seattle"],
        "bowling-green": [DATA / "polis" / "bowling-green"],
        "simulated, 54,000 × 4,400, one split": [large, "--splits", 1],
    }.items():
        seconds, megabytes, _ = run_process([*COMMAND, "audit", *arguments, "--json"])
        yield [name, f"{seconds:.1f} s", f"{megabytes:,.0f} MB"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print_table(["Consultation", "Time", "Memory"], rows(folder))
