"""An outsider who holds a report and everybody's weights learns no sum of them."""

import re
import zipfile
from itertools import combinations

import numpy as np
import pytest

import dissensus as ds

WEIGHTS = [3117, 1709, 2351, 1153, 1889]
RANKS = [[1, 2, 3, 4], [2, 1, 3, 4], [1, 3, 2, 4], [1, 2, 4, 3], [4, 3, 2, 1]]
BOARD = ds.Preferences.from_ranks(
    RANKS, ["Oak", "Elm", "Ash", "Yew"], voters="abcde", weights=WEIGHTS
)
RESULTS = {
    "tiers": lambda: ds.rank(BOARD, top=2, why=("Elm", "Ash"), ranges=True),
    "borda": lambda: ds.rank(BOARD, "borda"),
    "kemeny": lambda: ds.rank(BOARD, "kemeny"),
    "strict": lambda: ds.rank(BOARD, "strict-selective"),
    "compare": lambda: ds.compare(BOARD, repeats=1),
    "path": lambda: ds.selective(BOARD),
    "why": lambda: ds.why(ds.selective(BOARD), "Elm", "Ash"),
}


def content(file):
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            own = [
                name for name in archive.namelist() if re.search("document.xml$|heet|Strings", name)
            ]
            return re.sub("<.*?>", " ", "".join(archive.read(name).decode() for name in own))
    page = re.sub(r'(?s)<style>.*?</style>|<script type="module">.*', "", file.read_text("utf-8"))
    return re.sub("<.*?>", " ", page)


@pytest.mark.parametrize("kind", RESULTS)
def test_no_format_for_sharing_holds_a_sum_or_a_share_of_a_boards_weights(kind, tmp_path):
    sums = {sum(some) for size in range(1, 5) for some in combinations(WEIGHTS, size)}
    result = RESULTS[kind]()
    for ending in ("html", "docx", "xlsx", "md"):
        ds.write_report(result, tmp_path / f"report.{ending}")
        text = content(tmp_path / f"report.{ending}")
        assert not sums & {int(n.replace(",", "")) for n in re.findall(r"\d[\d,]*", text)}
        assert "%" not in text
        assert "Elm" in text
        assert "unequal weights" in text


def test_the_analyst_still_sees_the_sums(cli, write):
    file = write("voter,weight,Oak,Elm\na,31,1,2\nb,17,2,1\nc,23,1,2\n")
    assert "23.9% of the weight" in cli("rank", file, "--values", "ranks").out


def test_a_survey_gets_shares_in_bands_that_one_respondent_cannot_cross_twice(tmp_path):
    rng = np.random.default_rng(0)
    weights = rng.lognormal(0, 0.5, 100)
    survey = ds.Preferences.from_ratings(rng.normal([1, 0], 1, (100, 2)), "AB", weights=weights)
    ds.write_report(ds.rank(survey), tmp_path / "report.md")
    low, high = map(
        int, re.search(r"\| A \| B \| (\d+)–(\d+)%", content(tmp_path / "report.md")).groups()
    )
    share = ds.Tally.of(survey).between("A", "B").prefer_first / survey.voter_count
    assert low <= 100 * share < high
    assert high - low >= 100 * weights.max() / weights.sum()


def test_a_voter_with_most_of_the_weight_is_told_that_the_result_shows_their_ballot(tmp_path):
    board = ds.Preferences.from_ranks(RANKS, "ABCD", voters="abcde", weights=[60, 9, 8, 7, 6])
    ds.write_report(ds.rank(board), tmp_path / "report.md")
    assert "shows how that voter voted" in content(tmp_path / "report.md")


def test_a_weighted_choice_keeps_its_cautions_and_promises_no_bands(tmp_path):
    rng = np.random.default_rng(0)
    ratings = np.where(rng.random((60, 8)) < 0.5, rng.normal(size=(60, 8)), np.nan)
    survey = ds.Preferences.from_ratings(ratings, "ABCDEFGH", weights=rng.uniform(1, 2, 60))
    ds.write_report(ds.choose(survey, top=2), tmp_path / "report.md")
    assert "chance could explain their order" in content(tmp_path / "report.md")
    assert "bands" not in content(tmp_path / "report.md")
