"""A population's margins, as people write them."""

import pandas as pd
import pytest

import dissensus as ds
from dissensus.readers.consultations.population import read_population

HEADER = "attribute,group,share\n"
AGES = "age,18 to 39,{}\nage,40 to 64,{}\nage,65 or over,{}\n"
HOMES = "home,owns,{}\nhome,rents,{}\nhome,care home,{}\n"


@pytest.fixture(scope="module")
def village(examples):
    return ds.read_consultation(examples / "village_plan")


def shares(given, village):
    return {
        margin.attribute: dict(zip(margin.groups, margin.shares.round(2).tolist(), strict=True))
        for margin in read_population(given, village)
    }


EXPECTED = {"age": {"18 to 39": 0.5, "40 to 64": 0.3, "65 or over": 0.2}}


@pytest.mark.parametrize(
    "text",
    [
        HEADER + AGES.format(0.5, 0.3, 0.2),
        HEADER + AGES.format(50, 30, 20),
        HEADER + AGES.format("50%", "30.1%", "20%"),
        HEADER + AGES.format('"2,000"', '"1,200"', 800),
        HEADER + AGES.format(500, 300, 200) + "age,Total,1000\n",
        HEADER + AGES.format(500, 300, 200) + "age,under 18,0\n",
        "Age,Population\n18 to 39,500\n40 to 64,300\n65 or over,200\nTotal,1000\n",
        "Ages\nVariable;Category;Percent\nAge;18 TO 39;50,0\n;40 to 64;30,0\n;65 or over;20,0\n",
    ],
)
def test_any_usual_spelling_gives_the_same_shares(write, village, text):
    assert shares(write(text), village) == EXPECTED


def test_a_dict_or_a_frame_will_do(write, village):
    frame = pd.read_csv(write(HEADER + AGES.format(0.5, 0.3, 0.2)))
    assert shares(EXPECTED, village) == shares(frame, village) == EXPECTED


def test_a_group_can_be_left_out_of_the_weighting(write, village):
    text = HEADER + HOMES.format(0.6, 0.4, "ignore")
    assert shares(write(text), village) == {"home": {"owns": 0.6, "rents": 0.4}}


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        (AGES.format(0.5, 0.3, 0.2).replace("18 to 39", "18-39"), ["'18 to 39'", "'18-39'"]),
        (AGES.format(0.5, 0.3, 0.2).replace("age", "ages"), ["'ages'", "'age'"]),
        (AGES.format(0.5, 0.3, 0.4), ["'age'", "1.2", "65 or over"]),
        (AGES.format(50, 30, 10), ["'age'", "90"]),
        (AGES.format(0.7, -0.1, 0.4), ["'40 to 64'", "-0.1"]),
        (AGES.format(0.6, 0, 0.4), ["'40 to 64'", "104 participants"]),
        (AGES.format(0.6, "", 0.4), ["'40 to 64'", "blank"]),
        (AGES.format(0.6, "many", 0.4), ["'40 to 64'", "many"]),
        (AGES.format(0.5, 0.2, 0.2) + "age,65 or Over,0.1", ["'65 or over'", "twice"]),
        (AGES.format(500, 300, 200) + "age,Total,1200", ["'age'", "1,200"]),
        (AGES.format(500, 300, 200) + HOMES.format(300, 200, 10), ["'age'", "'home'"]),
        ("", ["0 rows"]),
    ],
)
def test_mismatched_or_impossible_margins_exit_2_by_name(write, cli, examples, rows, named):
    code, _, err = cli("consult", examples / "village_plan", "--population", write(HEADER + rows))
    assert code == 2
    assert [name for name in named if name not in " ".join(err.split())] == []


def test_participants_without_attributes_cannot_be_compared(examples):
    folder = examples / "village_plan"
    with pytest.raises(ds.InputError, match="no attributes"):
        ds.consult(folder / "votes.csv", population=folder / "population.csv")


@pytest.mark.parametrize("layout", ["a row per vote", "a form"])
def test_attributes_may_stand_beside_the_votes(write, cli, layout):
    people = [(f"p{at}", "St Mary's" if at % 4 else "Abbey") for at in range(40)]
    rows = ["id,Ward,Mend the roads,Plant trees", *(f"{a},{b},agree,disagree" for a, b in people)]
    if layout == "a row per vote":
        rows = ["participant,Ward,statement,vote"]
        rows += [f"{a},{b * (not what)},{what},agree" for a, b in people for what in range(2)]
    votes = write("\n".join(rows))
    assert not ds.read_consultation(votes).attributes
    assert "--keep Ward" in " ".join(cli("consult", votes).out.split())
    read = ds.read_consultation(votes, keep="ward")
    assert read.attributes["Ward"].sizes.tolist() == [10, 30]
    census = {"ward": {"St. Marys": 0.6, "abbey": 0.4}}
    assert shares(census, read) == {"Ward": {"St Mary's": 0.6, "Abbey": 0.4}}


def test_the_missing_groups_of_all_attributes_are_named_at_once(village):
    given = {name: {one.names[0]: 1} for name, one in village.attributes.items()}
    with pytest.raises(ds.InputError) as raised:
        read_population(given, village)
    missing = [group for one in village.attributes.values() for group in one.names[1:]]
    assert len(given) > 1
    assert [group for group in missing if repr(group) not in str(raised.value)] == []
