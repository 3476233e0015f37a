"""The sizes past which a standard rule is refused, before any work is done."""

from dissensus.errors import InputError

MOST_ITEMS = {
    "mc4": 5_000,
    "kemeny": 5_000,
    "bioconsert": 5_000,
    "compare": 2_000,
    "strict-selective": 10_000,
}


def check_size(items: int, job: str) -> None:
    if items > MOST_ITEMS.get(job, items):
        raise InputError(
            f"{items:,} items are more than the limit of {MOST_ITEMS[job]:,} for {job}",
            "Give a shortlist, or rank with the method selective, borda or copeland",
        )
