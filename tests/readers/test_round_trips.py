"""Generated ballots survive every layout, and damaged files never crash a reader."""

from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dissensus as ds
from tests.ranking.profiles import Profile, profiles
from tests.readers import layouts

SAMPLE = Profile(((1, 2, 3), (2, None, 1), (3, 2, 1)), (1, 2, 1))
CONSULTATIONS = [
    "participant,statement,vote,text\n1,a,1,x\n1,b,-1,y\n2,a,0,x\n",
    "timestamp,comment-id,voter-id,vote\n2,0,0,1\n1,0,0,-1\n3,1,1,0\n",
    "participant,group-id,n-votes,0,1\n0,0,2,1,-1\n1,,1,,0\n",
    "zid,pid,tid,vote,created\n7,0,0,-1,1\n7,1,0,1,2\n",
]
OTHERS = [
    (
        "a.wmd",
        "# NUMBER EDGES: 2\n# ALTERNATIVE NAME 1: a\n# ALTERNATIVE NAME 2: b\n1,2,1.5\n2,1,1\n",
    ),
    ("a.wmd", "2,1\n1,a\n2,b\n0,1,1\n"),
    ("a.csv", "item,ann,bo,Total\nx,1,2,3\ny,2,1,3\nweight,1,1,2\n"),
    ("a.csv", "item;ann;bo\nx;good;poor\ny;fair;good\n"),
    ("a.csv", "Session ID,Winner ID,Winner Text,Loser ID,Loser Text,Valid\n1,1,a,2,b,TRUE\n"),
    ("a.blt", '3 1\n-2\n[nick a b c]\n(x) 4 1 - 3 0\n1/2 a=c 0\n0\n"A" "B" "C" "Title"\n'),
    ("a.abif", '{"title": "T"}\n=a:[A > a]\n2: a/5 > "b"/3 = [c]/3 # x\n1:b,a:{"p":1}\n'),
    ("a.cvotes", "#/Candidates: a;b\n#/Weight Allowed: true\nx, y || a > b ^2 * 3\n/EMPTY/\n"),
    ("a.csv", "rater,Item1,Item2,Item3,Best,Worst\nx,a,b,c,a,c\nx,b,c,,2,1\n"),
    ("a.csv", "id,a(1),a(2),b(1),b(2),status\n1,1,0,0,1,ok\n2,1,1,1,0,spam\n"),
    ("a.csv", "model,size (B),m,n ↓,error,Average\na,7,80,4,1,28.3\nb,70,60,9,-1,22.7\n"),
    (
        "a.csv",
        "model,task,score,higher_is_better,date\na,t,4,no,1/2/26\na,t,5,no,1/3/26\nb,t,9,no,\n",
    ),
    ("a.csv", "HITId,WorkerId,AssignmentStatus,Answer.a,Approve\nh,w,Approved,1\nh,v,Approved,0\n"),
    *(("a.csv", text) for text in CONSULTATIONS),
]
SEEDS = [write(SAMPLE) for write in (*layouts.WITH_TIES, *layouts.WITHOUT_TIES)]
SEEDS += [(name, text, {}) for name, text in OTHERS]
FRAGMENTS = st.sampled_from(
    [
        *',;\t\n\r"{}[]():>=#-.01a é\0٣²|*^/@%',
        "",
        "",
        "NA",
        "1e999",
        "99999999999999999999",
        "overvote",
        "-1",
        "\n\n",
    ]
)


def strict(profile):
    """The same ballots with every tie broken."""
    ballots = (tuple(r and 20 * r + n for n, r in enumerate(ballot)) for ballot in profile.ballots)
    return replace(profile, ballots=tuple(ballots))


def with_a_full_ballot(profile):
    """So that every layout can name every item, and has a first line that is a ballot."""
    full = tuple(range(1, len(profile.items) + 1))
    return Profile((full, *profile.ballots), (1, *profile.weights))


@pytest.mark.parametrize("layout", [*layouts.WITH_TIES, layouts.cast_votes])
@settings(max_examples=15)
@given(profile=profiles(min_items=2, max_items=5, max_voters=4).map(with_a_full_ballot))
def test_a_written_profile_reads_back_to_the_same_tally(write, layout, profile):
    if layout is layouts.cast_votes:
        profile = strict(profile)
    name, text, options = layout(profile)
    read = ds.Tally.of(ds.read_preferences(write(text, name), **options))
    original = ds.Tally.of(profile.preferences)
    for pair in combinations(profile.items, 2):
        # Some layouts have no place for a voter who answered nothing.
        assert replace(read.between(*pair), blank=0) == replace(original.between(*pair), blank=0)


@st.composite
def damaged_files(draw):
    name, text, options = draw(st.sampled_from(SEEDS))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        text = (
            text[:start]
            + draw(FRAGMENTS)
            + text[start + draw(st.sampled_from([0, 1, 1, 3, 12, 500])) :]
        )
    return (
        name,
        text,
        draw(st.sampled_from([options, options, {}, {"no_header": True}, {"where": "#1>0"}])),
    )


@settings(max_examples=400)
@given(damaged_files())
def test_a_damaged_file_gives_a_result_or_an_input_error(write, damaged):
    name, text, options = damaged
    with suppress(ds.InputError):
        content = ds.inspect(write(text, name), **options).content
        if isinstance(content, ds.Preferences):
            assert set(ds.selective(content).order) == set(content.items)
