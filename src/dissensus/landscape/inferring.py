"""`infer`: fit a vote model, and say which of its answers are wanted."""

from dataclasses import replace
from inspect import signature
from typing import Any

from dissensus.data.consultation import Consultation
from dissensus.errors import InputError, unknown
from dissensus.hints import Option
from dissensus.inference.completion import check_whole
from dissensus.inference.inferred import Inferred, Quotas, fit
from dissensus.inference.protocol import VoteModel
from dissensus.public import Seed, Tabular, public
from dissensus.readers.given import as_consultation


@public
def infer(
    consultation: Tabular,
    model: str | VoteModel = "bayes",
    *,
    pairs: Tabular = None,
    complete: bool = False,
    by: str | None = None,
    all_cells: bool = False,
    seed: Seed = 0,
    **options: Any,
) -> Inferred:
    """Infer the votes that were never cast, as `dissensus infer` does.

    Args:
        consultation: An export, a table of votes, a frame or a `Consultation`.
        model: A model's name, or anything that fits `VoteModel`.
        pairs: A file or frame of participant and statement: the only cells that are wanted.
        complete: Whether the result's table holds votes in place of probabilities, such that each
            group keeps its expected approval.
        by: The attribute whose groups those are. Without it, the opinion groups.
        all_cells: Whether the whole matrix will be wanted as a table, so that one too large is
            refused before the fit.
        seed: The same votes and seed give the same result.
        options: The named model's own, such as `encoder`, and any of `read_consultation`.

    >>> votes = Consultation.from_columns(["ann", "bo", "bo"], ["s1", "s1", "s2"], [1, 1, -1])
    >>> cells = infer(votes).cells(["bo", "ann"], ["s2", "s2"])
    >>> cells.inferred.tolist(), float(cells.probability[0])
    ([False, True], 0.0)
    """
    from dissensus.readers.consultations.pairs import read_pairs
    from dissensus.readers.consultations.read import read_consultation

    if by and not complete:
        cause = Option("by"), " names the groups of a completion"
        raise InputError(cause, ("Add ", Option("complete", True)))
    if complete and pairs is not None:
        cause = Option("complete"), " gives the whole matrix"
        raise InputError(cause, ("Leave out ", Option("pairs")))
    for_reading = options.keys() & signature(read_consultation).parameters.keys()
    votes = as_consultation(consultation, {name: options.pop(name) for name in for_reading})
    if all_cells or complete:
        check_whole(votes)
    wanted = None if pairs is None else read_pairs(pairs, votes)
    quotas = _quotas(votes, by, seed) if complete else None
    result = fit(votes, model, seed, options)
    return replace(result, asked=wanted and result.cells(*wanted), quotas=quotas)


def _quotas(consultation: Consultation, attribute: str | None, seed: int) -> Quotas:
    if attribute is None:
        from dissensus.landscape.groups import find_groups

        return Quotas(None, find_groups(consultation, seed=seed).grouping)
    if not consultation.attributes:
        raise InputError("The participants have no attributes", ("Give ", Option("participants")))
    if attribute not in consultation.attributes:
        raise unknown("attribute", attribute, consultation.attributes)
    return Quotas(attribute, consultation.attributes[attribute])
