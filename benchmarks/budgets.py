"""Equal shares beside pabutools: `python -m benchmarks.budgets`, or with `lodz` or `wieliczka`."""

import sys

import numpy as np

import dissensus as ds
from benchmarks.harness import (
    COMMAND,
    DATA,
    ask_peer,
    best_seconds,
    peer_python,
    print_table,
    run_process,
)
from dissensus.choosing.equal_shares import EqualShares
from dissensus.ranking.support import Support

JOBS = {
    "lodz": ("Poland_Lodz_2022.pb", "none"),
    "wieliczka": ("Poland_Wieliczka_2023_Green_Budget.pb", "add1"),
}


def rule_alone(support, about, completion):
    """From each project's list of supporters to the winners."""
    costs, budget = np.array(about.costs, dtype=float), float(about.terms.budget)
    rule = EqualShares(support, costs, np.lexsort((costs, -support.totals)).tolist())
    share = budget / support.weights.sum()
    outcome = rule.completed(share, budget, 1) if completion == "add1" else rule.run(share)
    return sorted(about.ids[item] for item in outcome.bought)


def rows(name):
    file, completion = DATA / "budgets" / JOBS[name][0], JOBS[name][1]
    python = peer_python("pabutools", "pabutools==1.2.3")
    # It can merge equal ballots first, and gets whichever way is faster.
    runs = [
        ask_peer(python, "pabutools_shares.py", file, completion, way)
        for way in ("plain", "merged")
    ]
    theirs = min(runs, key=lambda run: run["rule"])
    ballots = ds.read_preferences(file)
    support = Support.of(ballots)
    same = rule_alone(support, ballots.about, completion) == theirs["chosen"]
    options = {"rule": "equal-shares", "completion": completion}
    command = [*COMMAND, "choose", file, "--rule", "equal-shares", "--completion", completion]
    whole = min(run_process(command)[0] for _ in range(3))
    jobs = {
        "the rule alone": best_seconds(lambda: rule_alone(support, ballots.about, completion)),
        "`ds.choose` on votes that were read": best_seconds(lambda: ds.choose(ballots, **options)),
    }
    compared = [(job, ours, theirs["rule"]) for job, ours in jobs.items()]
    for job, ours, peer in [
        *compared,
        ("the whole command", whole, theirs["reading"] + theirs["rule"]),
    ]:
        yield [f"{name}, {job}", f"{ours:.3g} s", f"{peer:.3g} s", f"{peer / ours:,.1f}×", same]
    print(name, "plain and merged:", [round(run["rule"], 2) for run in runs], "s")


if __name__ == "__main__":
    found = [row for name in sys.argv[1:] or JOBS for row in rows(name)]
    print_table(["Job", "dissensus", "pabutools", "Ratio", "Same winners"], found)
