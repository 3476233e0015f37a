"""The sizes past which preferences are refused, before any memory is taken for them."""

from dissensus.errors import InputError
from dissensus.hints import Option

MAX_ITEMS = 20_000  # the tally has a count for every pair: 0.4 GB here for each byte of it
MAX_ITEMS_PAIRED = 10_000  # their table of pairs is about 3 GB as CSV
MAX_CELLS = 400_000_000


def check_items(count: int) -> None:
    if count > MAX_ITEMS:
        raise InputError(
            f"{count:,} items are more than the limit of {MAX_ITEMS:,}: "
            f"counting every pair would take {4 * count**2 / 1e9:,.1f} GB of memory",
            ("Rank a shortlist, or if voters are being read as items, give ", Option("items")),
        )


def check_pairs(items: int) -> None:
    if items > MAX_ITEMS_PAIRED:
        raise InputError(
            f"Every pair of {items:,} items makes a table of {items * (items - 1):,} rows, "
            f"and the limit for it is {MAX_ITEMS_PAIRED:,} items",
            ("Rank a shortlist, or ask about one pair with ", Option("why")),
        )


def check_cells(voters: int, items: int) -> None:
    check_items(items)
    if voters * items > MAX_CELLS:
        raise InputError(
            f"{voters:,} ballots × {items:,} items are more than the limit of {MAX_CELLS:,} cells",
            "Rank a shortlist, or merge equal ballots with a weight",
        )
