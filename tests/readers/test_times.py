import pytest

import dissensus as ds


def latest(write, earlier, later, elsewhere=""):
    """The vote that is kept when the row with the later time, an agree, stands first."""
    rows = f'1,a,1,"{later}"\n1,a,-1,"{earlier}"\n2,a,1,"{elsewhere}"\n'
    return ds.read_consultation(write("participant,statement,vote,timestamp\n" + rows)).votes.value[
        0
    ]


@pytest.mark.parametrize(
    "times",
    [
        ("1700000000", "1700000001"),
        ("2026-03-04T10:00:00+02:00", "2026-03-04 09:00Z"),
        ("2026/03/04 10:00:00", "2026/03/13 09:00:00"),
        ("4.3.2026 10:00", "3.4.2026 10:00"),
        ("4/3/2026 11:00 AM", "4/3/2026 1:00 PM"),
        ("4/3/2026", "3/4/2026", "25/3/2026"),
        ("3/4/2026", "4/3/2026", "3/25/2026"),
        ("13 Mar 2026 10:00:00", "4 Apr 2026 10:00:00"),
    ],
)
def test_the_later_vote_is_kept_however_times_are_spelled(write, times):
    assert latest(write, *times) == 1


@pytest.mark.parametrize(
    "times", [("4/3/2026", "3/4/2026"), ("1.4E+12", "1.4E+12"), ("in May", "1 day on")]
)
def test_times_that_do_not_settle_the_order_are_refused(write, times):
    with pytest.raises(ds.InputError, match=r"votes\.csv:2"):
        latest(write, *times)


@pytest.mark.parametrize(
    ("people", "message"), [(("Bo", "BO"), "letter case"), (("1.23457E+17",) * 2, "has rounded")]
)
def test_ids_that_were_split_or_merged_by_their_spelling_are_refused(write, people, message):
    with pytest.raises(ds.InputError, match=message):
        ds.read_consultation(write("participant,statement,vote\n{},a,1\n{},b,1\n".format(*people)))
