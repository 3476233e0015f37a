"""Our own study: hide votes that are known, and see how far each group's approval is missed."""

import numpy as np

from dissensus.auditing.ground_truth import large_groups
from dissensus.data.consultation import Consultation
from dissensus.data.votes import AGREE, NONE, PASS, Grouping
from dissensus.errors import InputError
from dissensus.experiments.studies.models import contender
from dissensus.experiments.studies.study import Rows, Study, Tables, means, varying
from dissensus.inference.accuracy import CUT, Flags, Floats, mean_by
from dissensus.inference.completion import predict

WAYS = ("summed", "cut_at_half", "counted")


def _truth(
    consultation: Consultation,
    *,
    model: str = "bayes",
    hidden: float = 0.85,
    encoder: str = "",
    device: str = "",
    seed: int = 0,
) -> Rows:
    """The worst group's error on each statement, averaged over statements.

    Approval comes from the model's probabilities summed, from the same cut at one half, and from
    counting the votes that are left. Groups are those that the audit would use.
    """
    if not 0 < hidden < 1:
        raise InputError(f"hidden is {hidden}", "Give a share between 0 and 1")
    rng = np.random.default_rng(seed)
    known = consultation.keeping(consultation.votes.value != PASS)
    votes = known.votes
    agreed, shown = votes.value == AGREE, rng.random(len(votes)) >= hidden
    fitted = contender(model, encoder=encoder, device=device).model(known.keeping(shown), rng=rng)
    chance = np.where(shown, agreed, predict(fitted, votes.participant, votes.statement))
    groupings = {name: each for name, each in large_groups(known, seed).items() if each.names}
    return {
        "errors": [
            {"attribute": name, **_errors(known, grouping, shown, chance)}
            for name, grouping in groupings.items()
        ]
    }


def _errors(
    known: Consultation, grouping: Grouping, shown: Flags, chance: Floats
) -> dict[str, float]:
    votes, shape = known.votes, (len(grouping.names), len(known.statements))
    group, agreed = grouping.group[votes.participant], votes.value == AGREE

    def approval(values: Floats | Flags, among: Flags | bool = True) -> Floats:
        rows = (group != NONE) & among
        cell = group[rows] * shape[1] + votes.statement[rows]
        return mean_by(cell, values[rows], shape[0] * shape[1]).reshape(shape)

    # Where none of a group's votes is left, counting falls back on everybody's.
    overall = np.nan_to_num(mean_by(votes.statement[shown], agreed[shown], shape[1]), nan=CUT)
    counted = approval(agreed, shown)
    estimates = (
        approval(chance),
        approval(chance >= CUT),
        np.where(np.isnan(counted), overall, counted),
    )
    errors = (np.nanmean(np.fmax.reduce(abs(each - approval(agreed)))) for each in estimates)
    return dict(zip(WAYS, map(float, errors), strict=True))


def _mean_errors(tables: Tables) -> Tables:
    errors = tables["errors"]
    by = ["dataset", "attribute", "hidden", "model", *varying(errors, "encoder")]
    return {
        "means": means(errors, by, WAYS).sort("dataset", "attribute", "hidden", maintain_order=True)
    }


TRUTH = Study(_truth, _mean_errors, ("consultation", "smartvote"))
