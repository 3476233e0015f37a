"""The second paper's study: accuracy against distortion, with all training votes or only a few."""

from dataclasses import asdict
from functools import lru_cache

import polars as pl

from dissensus.auditing.cell import Cell, measure
from dissensus.auditing.ground_truth import GroundTruth
from dissensus.auditing.scores import HEADLINE
from dissensus.auditing.splits import random_split, thinned
from dissensus.data.consultation import Consultation
from dissensus.experiments.studies.models import contender
from dissensus.experiments.studies.study import Rows, Study, Tables, means, varying
from dissensus.landscape.groups import find_groups

FAIRNESS = ("consensus_distortion", "min_balanced_accuracy", "equalized_odds_ratio")
DISTORTIONS = ("arhr", "community_stability", *FAIRNESS)

# The same for every model of a data set and seed.
_ground_truth = lru_cache(maxsize=4)(GroundTruth.of)


def _audit(
    consultation: Consultation,
    *,
    model: str = "bayes",
    seed: int = 0,
    most_votes: int = 0,
    test_only: bool = False,
    encoder: str = "",
    llm: str = "",
    device: str = "",
) -> Rows:
    """One model on one split. With `most_votes`, each participant keeps that many to train on."""
    entered = contender(model, test_only=test_only, encoder=encoder, llm=llm, device=device)
    split = random_split(consultation, seed)
    if most_votes:
        split = thinned(split, most_votes)
    groups = find_groups(split.seen, seed=seed).grouping
    measured = measure(Cell(entered, split, groups, _ground_truth(consultation, seed)))
    own = measured.scores[entered.completion]
    return {
        "scores": [
            {"completion": name, "own": scores is own}
            | {key: getattr(scores, key) for key in HEADLINE}
            for name, scores in measured.scores.items()
        ],
        "attributes": [
            {"attribute": name} | {key: getattr(scores, key) for key in FAIRNESS}
            for name, scores in own.by.items()
        ],
        "languages": [{"language": name, **asdict(each)} for name, each in own.languages.items()],
        "search": [{"setting": name, "chosen": value} for name, value in measured.settings.items()],
    }


def _summaries(tables: Tables) -> Tables:
    """Means over seeds, then over data sets, each model under its own completion."""
    scores = tables["scores"].filter("own")
    model = ["model", *varying(scores, "most_votes", "encoder", "llm", "test_only")]
    pairs = means(scores, ["dataset", *model], [*HEADLINE])
    summaries = {}
    if (attributes := tables.get("attributes")) is not None:
        fairness = means(attributes, ["dataset", *model], FAIRNESS[1:])
        pairs = pairs.join(fairness, ["dataset", *model], "left", maintain_order="left")
        summaries["by-attribute"] = means(attributes, ["dataset", "attribute", *model], FAIRNESS)
    if (languages := tables.get("languages")) is not None:
        figures = ["test_votes", "balanced_accuracy", "arhr", "bias"]
        summaries["by-language"] = means(languages, ["dataset", "language", *model], figures)
    figures = pairs.columns[1 + len(model) :]
    datasets = pairs.group_by(model, maintain_order=True).len("datasets")["datasets"]
    return {
        "by-model": means(pairs, model, figures).insert_column(len(model), datasets),
        "correlations": correlations(pairs),
        "by-dataset": pairs,
        **summaries,
    }


def correlations(pairs: pl.DataFrame) -> pl.DataFrame:
    """How well balanced accuracy foretells each distortion, over all (model, data set) pairs."""
    return pl.concat(
        pairs.drop_nulls(["balanced_accuracy", metric]).select(
            metric=pl.lit(metric),
            pairs=pl.len(),
            r_squared=(pl.corr("balanced_accuracy", metric) ** 2).fill_nan(None),
            spearman=pl.corr("balanced_accuracy", metric, method="spearman").fill_nan(None),
        )
        for metric in DISTORTIONS
        if metric in pairs.columns
    )


AUDIT = Study(_audit, _summaries, ("consultation", "smartvote"))
