"""A document's main table for a paper. Its first line names the packages that it needs."""

import re

from dissensus.errors import InputError
from dissensus.reports.cells import Cell, figure_columns, text_of
from dissensus.reports.document import Document, Table, walk
from dissensus.wording import printable

_SPECIAL = str.maketrans(
    {letter: f"\\{letter}" for letter in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {'"': r"\texttt{\char34}", "`": r"\textasciigrave{}"}
    # After the end of a row, these would be read as its options.
    | {"[": "{[}", "]": "{]}", "*": "{*}"}
    | {"τ": r"$\tau$", "≠": r"$\neq$", "≥": r"$\geq$", "≤": r"$\leq$", "−": "$-$"}
)
_SHRUNK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
_WRAPPED_FROM = 40  # letters
_TEXT_WIDTH = 0.55  # of a line, for all the columns that are wrapped
_ROWS_ON_A_PAGE = 45


def render(document: Document) -> bytes:
    tables = [block for block in walk(document.shown()) if isinstance(block, Table)]
    if not tables:
        raise InputError("This report has no table to give as LaTeX")
    table = next((each for each in tables if each.main), tables[0])
    header, *rows = (" & ".join(map(_escaped, row)) + r" \\" for row in [table.header, *table.rows])
    said = " ".join(filter(None, [document.title, document.headline, table.legend]))
    caption = rf"\caption{{{_escaped(said)}}}"
    head, columns = [r"\toprule", header, r"\midrule"], _columns(table)
    if len(rows) > _ROWS_ON_A_PAGE:
        opening = [r"{\footnotesize", rf"\begin{{longtable}}{{{columns}}}", rf"{caption} \\"]
        lines = [r"% \usepackage{booktabs,longtable}", *opening, *head, r"\endhead", *rows]
        lines += [r"\bottomrule", r"\end{longtable}}"]
    else:
        lines = [r"% \usepackage{booktabs,graphicx}", r"\begin{table}", r"\centering", caption]
        lines += [_SHRUNK_TO_FIT, rf"\begin{{tabular}}{{{columns}}}", *head, *rows]
        lines += [r"\bottomrule", r"\end{tabular}}", r"\end{table}"]
    return "".join(f"{line}\n" for line in lines).encode()


def _escaped(cell: Cell) -> str:
    r"""
    >>> print(_escaped("50% of R&D --x"))
    50\% of R\&D -{}-x
    """
    return re.sub(r"([-',])(?=\1)", r"\1{}", printable(text_of(cell)).translate(_SPECIAL))


def _columns(table: Table) -> str:
    right, places = figure_columns(table.rows), range(len(table.header))
    long = [at for at in places if any(len(text_of(row[at])) > _WRAPPED_FROM for row in table.rows)]
    wrapped = rf"p{{{_TEXT_WIDTH / (len(long) or 1):.2f}\linewidth}}"
    return "".join(wrapped if at in long else "r" if at in right else "l" for at in places)
