"""Vote models on the nine public consultations: `python -m benchmarks.audit_nine`."""

import argparse
from pathlib import Path

import numpy as np

import dissensus as ds
from benchmarks.harness import DATA, print_table
from dissensus.auditing.result import HEADLINE

POLIS = ["seattle", "bowling-green", "austria-climate", "bg2050", "farmland", "vtaiwan"]
REMESH = ["campus-protests", "right-to-assemble", "foreign-intervention"]
NINE = [*(Path("polis", name) for name in POLIS), *(Path("remesh", name) for name in REMESH)]
MODELS = ["bayes", "mean", "cf-user", "cf-prop", "nn", "fm", "stump", "sbgcl"]
HARD_METRICS = ["balanced_accuracy", "arhr", "consensus_distortion", "community_stability"]


def mean_of(scores, metric):
    return np.mean([getattr(one, metric) for one in scores])


def as_published(audits, names):
    """The mean over consultations, and how that mean varies from split to split."""
    for name in [*names, "(baseline)"]:
        models = [audit.models.get(name, audit.baseline) for audit in audits]
        splits = list(zip(*(model.splits for model in models), strict=True))
        means = [[mean_of(split, metric) for split in splits] for metric in HEADLINE]
        spreads = [f" ± {np.std(row, ddof=1):.3f}" if len(row) > 1 else "" for row in means]
        yield [name, *(f"{np.mean(row):.3f}{at}" for row, at in zip(means, spreads, strict=True))]
    ceilings = [audit.ceiling for audit in audits]
    yield ["(ceiling)", *(f"{mean_of(ceilings, metric):.3f}" for metric in HEADLINE)]


def by_completion(audits, names):
    for name in names:
        row = [name]
        for completion in ("half", "quota", "tuned"):
            scores = [audit.models[name].completions[completion] for audit in audits]
            row.append(" / ".join(f"{mean_of(scores, metric):.3f}" for metric in HARD_METRICS))
        yield row


def report(audits, names):
    print_table(["Model", *HEADLINE.values()], as_published(audits, names))
    print_table(["Model", "Cut at 0.5", "Quota", "Tuned cut"], by_completion(audits, names))
    for metric in HARD_METRICS:
        rows = []
        for path, audit in zip(NINE, audits, strict=True):
            scores = [audit.models[name].scores for name in names]
            scores += [audit.baseline.scores, audit.ceiling]
            rows.append([path.name, *(f"{getattr(one, metric):z.2f}" for one in scores)])
        print_table([HEADLINE[metric], *names, "(baseline)", "(ceiling)"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=MODELS)
    parser.add_argument("--splits", type=int)
    parser.add_argument("--encoder")
    asked = parser.parse_args()
    with ds.show_progress():
        audits = [ds.audit(ds.read_consultation(DATA / path), **vars(asked)) for path in NINE]
    report(audits, asked.models)


if __name__ == "__main__":
    main()
