"""What is particular to cast votes, surveys, budgets, battles and written-out ballots."""

import pytest

import dissensus as ds


def ballots(preferences):
    """Each ballot as text, such as "A>B=C"."""
    entries = preferences.answers.entries()
    written = [{} for _ in preferences.voters]
    for voter, item, score in zip(entries.voter, entries.item, entries.score, strict=True):
        written[voter].setdefault(-score, []).append(preferences.items[item])
    return [">".join("=".join(sorted(tie)) for _, tie in sorted(w.items())) for w in written]


CAST = (
    "id,rank1,Rank 2,3rd choice\n1,A,overvote,B\n2,,B,A\n3,C,C,B\n4,UWI,B,undervote\n5,skipped,,\n"
)


@pytest.mark.parametrize(
    ("rule", "first"), [(None, ["A>B=C"]), ("skip", ["A>B>C"]), ("cut", ["A>B=C"]), ("drop", [])]
)
def test_an_overvote_follows_the_stated_rule_and_is_never_ranked(write, rule, first):
    preferences = ds.read_preferences(write(CAST), overvote=rule)
    assert ballots(preferences) == [*first, "B>A>C", "C>B>A", "B>A=C", "A=B=C"]
    assert [note.split()[0] for note in preferences.notes[:5]] == ["1"] * 5


def test_numbers_under_rank_headers_are_not_guessed_at(write):
    file = write("voter,Choice 1,Choice 2\nann,2,1\n")
    with pytest.raises(ds.InputError, match=r"items=.cells"):
        ds.read_preferences(file)
    assert ballots(ds.read_preferences(file, items="cells")) == ["2>1"]
    assert ballots(ds.read_preferences(file, items="columns")) == ["Choice 2>Choice 1"]


def test_google_forms_rows_may_be_the_ranks(write):
    text = "Timestamp,Lunch [1st choice],Lunch [2nd choice],Mood [Now],Mood [Then]\n"
    text += "t,soup,pie,Good,Bad\n"
    with pytest.raises(ds.InputError, match=r"Lunch: `question=1`. Mood: `question=2`"):
        ds.read_preferences(write(text))
    assert ballots(ds.read_preferences(write(text), question="lunch")) == ["soup>pie"]
    assert ballots(ds.read_preferences(write(text), question=2)) == ["Now>Then"]


def test_qualtrics_previews_and_unfinished_responses_are_counted_out(write):
    preferences = ds.read_preferences(
        write(
            "Status,Finished,ResponseId,Q1_1,Q1_2,Q1_2_TEXT\n"
            "Response Type,Finished,Response ID,Rate - Tea - iced,Rate - Other,Rate - Text\n"
            "Survey Preview,True,R1,Agree,Agree,\nIP Address,False,R2,Agree,,\n"
            "IP Address,True,R3,Disagree,Strongly agree,x\nIP Address,True,R4,Agree,-99,\n"
        )
    )
    assert ballots(preferences) == ["Other>Tea - iced", "Tea - iced"]
    assert len(preferences.notes) == 3


def test_both_bad_is_a_tie_that_is_counted_apart_and_can_be_dropped(write):
    file = write("model_a,model_b,winner\nx,y,tie\nx,y,tie (bothbad)\ny,x,model_b\n")
    kept, dropped = (ds.read_preferences(file, skip=skip) for skip in ([], ["tie (bothbad)"]))
    assert "'both bad' as a tie, in 1 row" in kept.notes[0]
    assert [ds.Tally.of(p).between("x", "y").tied for p in (kept, dropped)] == [2, 1]
    assert ds.Tally.of(kept).between("x", "y").prefer_first == 1


def test_a_winner_may_be_named_outright_but_never_by_an_unknown_word(write):
    named = ds.read_preferences(write("left,right,winner\nb,a,a\nb,a,tie\n"))
    assert ds.Tally.of(named).between("a", "b").prefer_first == 1
    with pytest.raises(ds.InputError, match=":3: winner is '2'"):
        ds.read_preferences(write("left,right,winner\nx,y,left\nx,y,2\n"))


def test_written_ballots_take_counts_names_and_comments(write):
    counted = ds.read_preferences(write("# lunch\n3: NA > 007 = None\nNone,,\n", "a.txt"))
    assert (ballots(counted), counted.weights.tolist()) == (["NA>007=None", "None"], [3, 1])
    assert ds.read_preferences(write("Ann: A > B\nBo: B > A\n", "a.txt")).voters == ["Ann", "Bo"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Lunch vote\nA > B\n", ":1: 'Lunch vote' is compared with nothing"),
        ("A > B\nA > > B\n", ":2: .* is not a ballot"),
        ("A > B\nA > B > A\n", ":2: 'A' is listed twice"),
        ("A > B > C\nA > B, C\n", ":2: 'B, C' holds the name of another item"),
        ("A > B\nb > A\n", "differ only in letter case"),
    ],
)
def test_doubtful_written_ballots_are_refused(write, text, message):
    with pytest.raises(ds.InputError, match=message):
        ds.read_preferences(write(text, "a.txt"))


def test_a_format_with_its_own_direction_refuses_the_opposite_one(write):
    with pytest.raises(ds.InputError, match="Leave out `values`"):
        ds.read_preferences(write("A > B\n", "a.txt"), values="ratings")


def test_another_platforms_consultation_gets_in_by_naming_columns_and_words(write):
    file = write("User,Idea,Reaction\n1,a,Love it\n1,b,meh\n2,a,NO\n2,b,like it\n")
    votes = ds.read_consultation(
        file,
        columns={"participant": "user", "statement": "Idea", "vote": "Reaction"},
        order="love it = like it > meh > no",
    ).votes
    assert votes.value.tolist() == [1, 0, -1, 1]


@pytest.mark.parametrize(
    ("path", "options", "items", "voters"),
    [
        ("ballots/mn_2013_cast_vote_record.csv", {}, 35, 80_101),
        ("ballots/StarWars.csv", {"question": "rank"}, 6, 836),
        ("ballots/StarWars.csv", {"question": "characters"}, 14, 834),
        ("ballots/qualtrics_fruits_vegetables.csv", {"question": "Vegetable"}, 5, 26),
        ("ballots/qualtrics_fruits_vegetables.csv", {"question": 2, "values": "ranks"}, 7, 26),
        ("pabulib/france_toulouse_2019_.pb", {}, 30, 1494),
        ("pabulib/poland_krakow_2018_swoszowice.pb", {}, 10, 844),
        ("pabulib/poland_lodz_2022_zdrowie-mania.pb", {}, 14, 460),
        ("pairwise/llmfao.csv", {}, 59, 124),
        ("pairwise/allourideas_votes.csv", {}, 31, 17),
        ("preflib/00026-00000001.cat", {}, 16, 365),
        ("preflib/00039-00000001.cat", {}, 54, 31),
        ("dices/labels.csv", {}, 350, 123),
    ],
)
def test_real_files_have_their_published_totals(shared, path, options, items, voters):
    preferences = ds.read_preferences(shared / path, **options)
    assert (len(preferences.items), preferences.voter_count) == (items, voters)


def test_budget_votes_match_the_counts_in_the_project_list(shared):
    file = shared / "pabulib/poland_lodz_2022_zdrowie-mania.pb"
    projects = file.read_text("utf-8").split("PROJECTS\n")[1].split("VOTES")[0].splitlines()[1:]
    approvals = ds.read_preferences(file).answers.scores.sum(axis=0)
    assert approvals.tolist() == [int(project.split(";")[2]) for project in projects]


def test_older_preflib_files_equal_their_current_twins(shared):
    files = sorted((shared / "preflib/legacy").iterdir())
    assert files
    for older in files:
        ours, twin = (
            ds.Tally.of(ds.read_preferences(f)) for f in (older, older.parents[1] / older.name)
        )
        assert (ours.items, ours.wins.tolist()) == (twin.items, twin.wins.tolist())
