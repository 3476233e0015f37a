"""Slips of the pen on ballots are pointed out, and never corrected unasked."""

import pytest

import dissensus as ds


@pytest.mark.parametrize(("header", "between"), [("rank1,rank2\n", ","), ("", " > ")])
@pytest.mark.parametrize(
    ("usual", "rare", "is_slip"),
    [
        ("Whitby York", "Witby York", True),
        ("Whitby York", "Witby Whitby", False),
        ("Whitby York", "Bath York", False),
        ("Route-12 York", "Route-13 York", False),
        ("Project-A York", "Project-B York", False),
    ],
)
def test_a_rare_name_like_a_common_one_is_named(write, header, between, usual, rare, is_slip):
    ballots = "\n".join([usual] * 12 + [rare]).replace(" ", between)
    votes = ds.read_preferences(write(header + ballots))
    assert len(votes.items) == 3
    assert any("spelled" in note for note in votes.notes) == is_slip
