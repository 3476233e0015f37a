"""The models in an audit: ours by name, anyone's as an object, or answers read from a file."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from inspect import signature
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from dissensus.auditing.splits import Split, cell_key, cell_keys
from dissensus.data.consultation import Consultation
from dissensus.data.predictions import Predictions
from dissensus.data.votes import NONE, PASS, locate
from dissensus.errors import InputError, unknown
from dissensus.inference.accuracy import CUT, Floats
from dissensus.inference.mean import mean
from dissensus.inference.protocol import Indices, Prediction, Probabilities, VoteModel
from dissensus.inference.registry import MODELS, model_named, options_of
from dissensus.progress import notice
from dissensus.wording import counted

Completion = Literal["half", "quota", "tuned"]
Models = Iterable[str | VoteModel] | Mapping[str, str | VoteModel]

QUICK_MODELS = ("bayes", "mean", "cf-user", "cf-prop", "fm")


@dataclass(frozen=True, eq=False)
class Contender:
    name: str
    model: VoteModel
    completion: Completion = "half"  # the one behind its headline figures
    whole_matrix: bool = True  # or only the test votes
    fills_passes: bool = True
    gives_probabilities: bool = True

    def fit(self, split: Split) -> Prediction:
        """A model that has a keyword `validation` is given those votes, to choose its settings."""
        tunes = len(split.validation) and "validation" in signature(self.model).parameters
        extra = {"validation": split.validation} if tunes else {}
        return self.model(split.seen, rng=split.generator(1), **extra)


BASELINE = Contender("baseline", mean, "quota")
"""Gives each statement's rate to people at random, knowing nothing about any of them."""


def contenders(
    models: Models, options: Mapping[str, object], test_only: Collection[str]
) -> list[Contender]:
    """Each model with those of the options that it takes. An option that none takes is refused."""
    given = dict(models) if isinstance(models, Mapping) else _by_name(models)
    named = {name: _ours_by_name(model) for name, model in given.items()}
    taken = {name: options_of(model) for name, model in named.items() if isinstance(model, str)}
    for option, value in options.items():
        if value is not None and not any(option in known for known in taken.values()):
            raise InputError(f"None of these models takes {option!r}", "Leave that option out")
    for name in sorted({*test_only} - {*named}):
        raise unknown("audited model", name, named)
    found = []
    for name, model in named.items():
        whole = name not in test_only
        by_quota = whole and isinstance(model, str) and model.casefold() == "bayes"
        if isinstance(model, str):
            model = model_named(model, **{key: options.get(key) for key in taken[name]})
        found.append(Contender(name, model, "quota" if by_quota else "half", whole))
    return found


def _ours_by_name(model: str | VoteModel) -> str | VoteModel:
    """One of our own functions is audited as its name would be, completion included."""
    if not (isinstance(model, str) or callable(model)):
        raise InputError(f"{model!r} is not a vote model", "Give a name, or a function")
    name = getattr(model, "__name__", "").replace("_", "-")
    return name if name in MODELS and model is model_named(name) else model


def _by_name(models: Iterable[str | VoteModel]) -> dict[str, str | VoteModel]:
    named: dict[str, str | VoteModel] = {}
    for model in [models] if isinstance(models, str) else models:
        model = model.casefold() if isinstance(model, str) else _ours_by_name(model)
        name = model if isinstance(model, str) else getattr(model, "__name__", type(model).__name__)
        if named.setdefault(name, model) != model:
            raise InputError(f"Two models are called {name!r}", "Give them in a dict, by name")
    return named


@dataclass(frozen=True, eq=False)
class _Answers:
    """Predictions that were made elsewhere, as a model that has nothing left to learn."""

    cells: NDArray[np.int64]  # sorted
    probability: Floats

    def covers(self, cells: NDArray[np.int64]) -> NDArray[np.bool_]:
        return np.isin(cells, self.cells)

    def fit(self, seen: Consultation, /, *, rng: np.random.Generator) -> Prediction:
        return self

    def __call__(self, participant: Indices, statement: Indices, /) -> Probabilities:
        """A cell that the file lacks gets one half. Only cells that it has are ever scored."""
        wanted = cell_key(participant, statement)
        place = np.searchsorted(self.cells, wanted).clip(max=len(self.cells) - 1)
        return np.where(self.cells[place] == wanted, self.probability[place], CUT)


def from_predictions(
    predictions: Predictions, consultation: Consultation, split: Split
) -> Contender:
    """They must answer for every test vote, and count as whole if they leave no cell unseen."""
    row = locate(predictions.participants, consultation.participants)[predictions.participant]
    column = locate(predictions.statements, consultation.statements)[predictions.statement]
    known = (row != NONE) & (column != NONE)
    cells = cell_key(row[known], column[known])
    order = np.argsort(cells)
    answers = _Answers(cells[order], predictions.probability[known][order])
    lacking = split.test[~answers.covers(cell_keys(split.test))]
    if len(lacking):
        raise InputError(
            f"there is no prediction for {counted(len(lacking), 'test vote')}, such as that of "
            f"participant {consultation.participants[lacking.participant[0]]!r} on statement "
            f"{consultation.statements[lacking.statement[0]]!r}",
            "Predict agreement or disagreement for every test vote, with the same ids",
            predictions.file,
        )
    if not known.all():
        notice(f"Left out {counted((~known).sum(), 'prediction')} for ids that have no votes.")
    voted = answers.covers(cell_keys(consultation.votes))
    unseen = np.prod(consultation.shape) - len(consultation.votes)
    beyond_votes = len(cells) - voted.sum()
    if 0 < beyond_votes < unseen:
        notice(
            f"The predictions lack {counted(unseen - beyond_votes, 'cell')} of the matrix, "
            "so only the test votes are scored."
        )
    return Contender(
        "predictions",
        answers.fit,
        whole_matrix=bool(beyond_votes == unseen),
        fills_passes=bool(voted[consultation.votes.value == PASS].all()),
        gives_probabilities=not predictions.are_votes,
    )
