"""The audit from start to finish: plan the cells, measure each, and gather the results."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from itertools import product
from operator import call
from threading import Semaphore
from typing import Any

from threadpoolctl import threadpool_limits

from dissensus import progress
from dissensus.auditing.cell import Cell, Measurement, measure
from dissensus.auditing.contenders import (
    BASELINE,
    QUICK_MODELS,
    Contender,
    Models,
    contenders,
    from_predictions,
)
from dissensus.auditing.ground_truth import GroundTruth
from dissensus.auditing.result import Audit, ModelAudit
from dissensus.auditing.scores import Scores, average, best
from dissensus.auditing.splits import Split, given_split, random_split
from dissensus.cluster import results
from dissensus.data.consultation import Consultation
from dissensus.data.predictions import Predictions
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.inference.bayes import bayes
from dissensus.inference.encoders import Encoder
from dissensus.landscape.groups import find_groups
from dissensus.public import Seed, Tabular, public
from dissensus.readers.consultations.held_out import read_held_out
from dissensus.readers.consultations.predictions import read_predictions
from dissensus.readers.consultations.spelling import Spelling
from dissensus.readers.given import as_consultation
from dissensus.threads import in_threads
from dissensus.wording import counted

SPLITS = 3
MOST_SPLITS = 100
MOST_CELLS = 750_000_000  # some minutes of work
# A cell of the largest consultation holds most of a gigabyte, whatever the number of cores.
_MOST_CELLS_AT_ONCE = 4
_REFERENCE = Contender("the noise ceiling", bayes, "quota")


@public
def audit(
    consultation: Tabular,
    models: Models | None = None,
    *,
    test: Tabular = None,
    predictions: Tabular = None,
    splits: int | None = None,
    seed: Seed = 0,
    encoder: str | Encoder | None = None,
    llm: str | None = None,
    device: str | None = None,
    test_only: Collection[str] = (),
    scheduler: str | None = None,
    **reading: Any,
) -> Audit:
    """Measure how far vote models distort a consultation.

    Args:
        consultation: An export, a table of votes, a frame or a `Consultation`.
        models: Names and objects that fit `VoteModel`, in a list or by name in a dict. Without
            it, those that need no PyTorch.
        test: Held-out votes, in any of the forms of `consultation`. Without it, votes are held
            out at random.
        predictions: Another model's answers for the `test` votes or for every cell: a file, a
            frame, or the result of `read_predictions`.
        splits: How many random splits. Without it, 3.
        seed: The same votes and seed give the same result.
        encoder: A sentence-transformers model, for the vote models that read texts.
        llm: A Hugging Face causal model, for the vote model "llm".
        device: Where PyTorch computes, such as "cpu" or "cuda:0".
        test_only: The names of slow models, which are spared the whole matrix.
        scheduler: The address of a Dask scheduler whose workers fit the models.
        reading: Any options of `read_consultation`. They hold for `test` and `predictions` too.
    """
    votes, held_out, answers = _read(consultation, test, predictions, reading)
    if models is None:
        models = () if answers else QUICK_MODELS
    models = models if isinstance(models, str | Mapping) else list(models)
    # Nothing says that PyTorch's seeds, or a user's own model, can be shared between threads.
    side_by_side = (
        encoder is None and isinstance(models, list) and all(m in QUICK_MODELS for m in models)
    )
    entered = contenders(models, {"encoder": encoder, "llm": llm, "device": device}, test_only)
    votes, parts = _divide(votes, held_out, splits, seed)
    if answers and held_out is None:
        raise InputError(
            "Predictions need the votes that were held back from their model",
            ("Give them as ", Option("test")),
        )
    if answers:
        entered.append(from_predictions(answers, votes, parts[0]))
    _check_size(votes, len(parts))
    if not entered:
        raise InputError("There is no model to audit", "Name one, or leave the list out")
    # An audited `bayes` serves as the ceiling's reference too, which saves fitting it again.
    reference = next(filter(_is_plain_bayes, entered), _REFERENCE)
    everyone = list(dict.fromkeys([*entered, reference, BASELINE]))
    tasks: list[Callable[[], Any]] = [partial(GroundTruth.of, votes, seed)]
    tasks += [partial(find_groups, part.seen, seed=seed) for part in parts]
    with threadpool_limits(1, "blas"):
        truth, *found = in_threads(call, tasks)
    trials = [(part, groups.grouping) for part, groups in zip(parts, found, strict=True)]
    cells = [
        Cell(contender, part, quota_groups, truth, sets_ceiling=contender is reference)
        for contender, (part, quota_groups) in product(everyone, trials)  # the quickest goes last
    ]
    measured: dict[Contender, list[Measurement]] = {contender: [] for contender in everyone}
    for cell, result in zip(cells, _measure_all(cells, scheduler, side_by_side), strict=True):
        measured[cell.contender].append(result)
    return Audit(
        votes,
        {contender.name: ModelAudit.of(contender, measured[contender]) for contender in entered},
        ModelAudit.of(BASELINE, measured[BASELINE]),
        _ceiling(measured[reference]),
        truth.groupings,
        len(parts[0].test),
        test is not None,
        seed,
    )


def _read(
    consultation: Any, test: Any, predictions: Any, reading: Mapping[str, Any]
) -> tuple[Consultation, Consultation | None, Predictions | None]:
    votes = as_consultation(consultation, reading)
    if test is not None and not isinstance(test, Consultation):
        test = read_held_out(test, votes, reading.get("participants"), Spelling.of(reading))
    if predictions is not None and not isinstance(predictions, Predictions):
        predictions = read_predictions(predictions, Spelling.of(reading))
    return votes, test, predictions


def _check_size(votes: Consultation, splits: int) -> None:
    """Each model fills in the whole matrix for each split, however few the votes."""
    participants, statements = votes.shape
    if (cells := participants * statements * splits) > MOST_CELLS:
        fitting = MOST_CELLS // (participants * statements)
        raise InputError(
            f"{participants:,} participants × {statements:,} statements × "
            f"{counted(splits, 'split')} are {cells:,} cells for each model to fill in, "
            f"more than the limit of {MOST_CELLS:,}",
            ("Give ", Option("splits", fitting))
            if fitting
            else "Audit a sample of the participants, or the statements with most votes",
        )


def _measure_all(
    cells: Sequence[Cell], scheduler: str | None, side_by_side: bool
) -> list[Measurement]:
    with progress.task("Auditing the models", len(cells)) as auditing:

        def finished(result: Measurement) -> Measurement:
            auditing.done += 1
            return result

        if side_by_side and scheduler is None:
            room = Semaphore(_MOST_CELLS_AT_ONCE)

            def in_turn(cell: Cell) -> Measurement:
                with room:
                    return finished(measure(cell))

            with threadpool_limits(1, "blas"):
                return in_threads(in_turn, cells)
        done = {at: finished(result) for at, result in results(measure, cells, scheduler)}
        return [done[at] for at in range(len(cells))]


def _divide(
    consultation: Consultation, test: Consultation | None, splits: int | None, seed: int
) -> tuple[Consultation, list[Split]]:
    if test is not None:
        if splits not in (None, 1):
            raise InputError(
                "Given test votes make one split",
                ("Leave out ", Option("splits"), " or ", Option("test")),
            )
        consultation, split = given_split(consultation, test, seed)
        return consultation, [split]
    count = SPLITS if splits is None else splits
    if not 1 <= count <= MOST_SPLITS:
        raise InputError(f"There cannot be {count} splits", f"Ask for 1 to {MOST_SPLITS}")
    return consultation, [random_split(consultation, seed, number) for number in range(count)]


def _is_plain_bayes(contender: Contender) -> bool:
    return contender.model is bayes and contender.whole_matrix


def _ceiling(measured: Sequence[Measurement]) -> Scores:
    """For each figure, the completion that does best on average."""
    splits = [split.ceiling for split in measured if split.ceiling]
    return best([average([split[name] for split in splits]) for name in splits[0]])
