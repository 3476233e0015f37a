"""One module per result. Its `report(result)` gives a `Document`: wording, tables and figures."""

from importlib import import_module
from typing import Any

from dissensus.data.preferences import Preferences
from dissensus.errors import InputError
from dissensus.reports.document import Document
from dissensus.results import Result


def document_of(result: object, **settings: Any) -> Document:
    """The report of any result. Preferences are ranked first."""
    if isinstance(result, Document):
        return result
    if isinstance(result, Preferences):
        from dissensus.ranking.methods import rank

        result = rank(result)
    if not isinstance(result, Result):
        remedy = "Give preferences, or the result of a function such as rank or consult"
        raise InputError(f"A {type(result).__name__} has no report", remedy)
    document: Document = import_module(f"{__name__}.{result._report}").report(result, **settings)
    return document
