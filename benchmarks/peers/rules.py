"""Time one of a peer's rules, from an array of ranks to its result: rules.py PEER RULE FILE.npy

Imports, and compilation on a tiny input, come before the clock starts.
"""

import json
import sys
import tempfile
import time

import numpy as np


def corankco(rule, ranks):
    import corankco as peer
    from corankco.algorithms.exact.exactalgorithmpulp import ExactAlgorithmPulp

    algorithm = {
        "borda": peer.BordaCount,
        "copeland": peer.CopelandMethod,
        "bioconsert": peer.BioConsert,
        "kemeny": ExactAlgorithmPulp,
    }[rule]()
    ballots = [[{item} for item in order] for order in np.argsort(ranks, axis=1).tolist()]
    scheme = peer.ScoringScheme.get_unifying_scoring_scheme()
    found = algorithm.compute_consensus_rankings(peer.Dataset.from_raw_list(ballots), scheme, True)
    return [[item.value for item in tier] for tier in found.consensus_rankings[0]]


def pref_voting(rule, ranks):
    from pref_voting.profiles import Profile

    profile = Profile(np.argsort(ranks, axis=1).tolist())
    scores = profile.borda_scores() if rule == "borda" else profile.copeland_scores()
    return [[item] for item in sorted(scores, key=scores.get, reverse=True)]


def pyflagr(rule, ranks):
    from pyflagr import Linear, Majoritarian, MarkovChains

    method = {
        "borda": Linear.BordaCount,
        "copeland": Majoritarian.CopelandWinners,
        "mc4": MarkovChains.MC4,
    }[rule](eval_pts=10)
    size = ranks.shape[1]
    # It reads only files. Writing one directly is quicker than handing it a frame to write.
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        for voter, order in enumerate(np.argsort(ranks, axis=1).tolist()):
            file.writelines(
                f"q,v{voter},i{item},{place},{size - place},d\n"
                for place, item in enumerate(order, 1)
            )
        file.flush()
        found, _ = method.aggregate(input_file=file.name)
    return [[int(name[1:])] for name in found["ItemID"]]


def main(peer, rule, path):
    run = {"corankco": corankco, "pref_voting": pref_voting, "pyflagr": pyflagr}[peer]
    ranks = np.load(path)
    run(rule, np.array([[1, 2, 3], [2, 3, 1], [3, 1, 2]]))
    times = []
    while len(times) < 5 and sum(times) < 2:
        start = time.perf_counter()
        tiers = run(rule, ranks)
        times.append(time.perf_counter() - start)
    print(json.dumps({"seconds": min(times), "tiers": tiers}))


if __name__ == "__main__":
    main(*sys.argv[1:])
