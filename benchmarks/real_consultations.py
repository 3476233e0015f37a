"""What `consult` finds in each real consultation, and what a new seed or new ids change."""

import numpy as np

import dissensus as ds
from benchmarks.group_stability import POLIS, YORONCHIZU
from benchmarks.harness import DATA, print_table
from benchmarks.prediction import REMESH
from dissensus.landscape.selection import taking

HEADER = ["Set", "Verdicts", "Among those asked", "Blocks", "Not asked", "Changed: seed", "Ids"]


def consultations():
    for name in [*POLIS, "civic-ai-2026"]:
        yield name, ds.read_consultation(DATA / "polis" / name)
    for number in YORONCHIZU:
        folder = DATA / "polis" / "yoronchizu-2024"
        yield f"yoronchizu {number}", ds.read_consultation(folder, conversation=number)
    for name in REMESH:
        yield name, ds.read_consultation(DATA / "remesh" / name)


def verdicts(landscape):
    """Of every kind, by statement."""
    found = landscape.verdicts()
    return {one.item: (found.get(one.item), one.shortlist) for one in landscape.standings}


def count(findings):
    return len(findings.agree + findings.disagree + findings.divisive)


def rows():
    for name, votes in consultations():
        top, rng = min(10, len(votes.statements) // 3), np.random.default_rng(0)
        landscape = ds.consult(votes, top=top)
        # Ids decide the order of a consultation's rows and columns, and nothing else.
        renamed = taking(votes, *map(rng.permutation, votes.shape))
        others = ds.consult(votes, top=top, seed=1), ds.consult(renamed, top=top)
        yield [
            name,
            count(landscape.findings),
            count(landscape.among_asked) or "",
            ", ".join(str(block.size) for block in landscape.blocks),
            ", ".join(f"{part.size} × {len(part.statements)}" for part in landscape.not_asked),
            *(len(verdicts(landscape).items() - verdicts(other).items()) for other in others),
        ]


if __name__ == "__main__":
    print_table(HEADER, rows())
