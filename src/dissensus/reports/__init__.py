"""One module per result. Its `report(result)` gives a `Document`: wording, tables and figures."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

from dissensus.data.names import Numbered
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError
from dissensus.reports.document import Document
from dissensus.results import Result

if TYPE_CHECKING:
    from dissensus.landscape.result import Landscape


def document_of(result: object, *, analyst: bool = False, **layout: Any) -> Document:
    """The report of any result, for sharing unless it is for the analyst."""
    if isinstance(result, Document):
        return result
    if isinstance(result, Preferences):
        from dissensus.ranking.methods import rank

        result = rank(result)
    if not isinstance(result, Result):
        remedy = "Give preferences, or the result of a function such as rank or consult"
        raise InputError(f"A {type(result).__name__} has no report", remedy)
    if not analyst and result._report == "consult":
        from dissensus.reports.weighted_consult import masked

        result = masked(cast("Landscape", result))
    document: Document = import_module(f"{__name__}.{result._report}").report(result, **layout)
    source = document.source
    if not analyst and isinstance(source, Preferences) and weights_expose(source):
        from dissensus.reports import weighted

        return weighted.report(result, document, source)
    return document


def weights_expose(preferences: Preferences) -> bool:
    """Whether people have unequal weights of their own, unlike anonymous ballots with a count."""
    weights = preferences.weights[preferences.weights > 0]
    personal = preferences.weighting == "survey" or not isinstance(preferences.voters, Numbered)
    return personal and not preferences.examples and weights.min() < weights.max()
