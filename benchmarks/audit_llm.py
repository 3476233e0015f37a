"""`llm` on a sample of a real consultation: `python -m benchmarks.audit_llm [MODEL]`.

Half of the votes of a few participants are held out. Every model gets all the other votes.
"""

import sys

import numpy as np

import dissensus as ds
from benchmarks.harness import DATA

PARTICIPANTS = 25


def main(llm="HuggingFaceTB/SmolLM2-135M-Instruct"):
    whole, rng = ds.read_consultation(DATA / "remesh" / "campus-protests"), np.random.default_rng(0)
    sample = rng.choice(len(whole.participants), PARTICIPANTS, replace=False)
    held_out = np.isin(whole.votes.participant, sample) & (rng.random(len(whole.votes)) < 0.5)
    with ds.show_progress():
        audit = ds.audit(
            whole.keeping(~held_out),
            ["bayes", "mean", "llm"],
            test=whole.keeping(held_out),
            llm=llm,
            test_only=["llm"],
        )
    print(f"{audit.test_votes} test votes of {PARTICIPANTS} participants, with {llm}\n{audit}")


if __name__ == "__main__":
    main(*sys.argv[1:])
