from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dissensus as ds
from dissensus.data.consultation import Statement

# All texts here are invented: each joins a frame to two of a subject's words.
LANGUAGES = {
    "English": (
        "We need more {} and better {}",
        [
            "buses trams tickets timetables",
            "schools teachers pupils lessons",
            "trees parks ponds lawns",
        ],
    ),
    "Russian": (
        "Нам нужны {} и {}",
        [
            "автобусы трамваи билеты маршруты",
            "школы учителя уроки книги",
            "деревья парки пруды сады",
        ],
    ),
    "Hindi": (
        "हमें {} और {} चाहिए",
        ["बसें टिकट सड़कें किराया", "स्कूल शिक्षक किताबें छात्र", "पेड़ बगीचे तालाब पौधे"],
    ),
    "Chinese": (
        "我覺得{}和{}",
        ["公車 捷運 車票 路線", "學校 老師 課程 教材", "公園 樹木 池塘 草地"],
    ),
    "Japanese": (
        "{}と{}をふやす",
        ["バス 電車 運賃 路線", "学校 教員 授業 教材", "公園 樹木 ベンチ 芝生"],
    ),
    "Thai": (
        "{} {}",
        ["รถเมล์ ตั๋วรถ เส้นทาง สถานี", "โรงเรียน คุณครู หนังสือ การบ้าน", "ต้นไม้ ดอกบัว สระน้ำ ม้านั่ง"],
    ),
}


def texts_in(language):
    frame, subjects = LANGUAGES[language]
    words = [subject.split() for subject in subjects]
    return [frame.format(a, b) for own in words for a in own for b in own if a != b]


def voted(texts, matrix=None, **more):
    rng = np.random.default_rng(0)
    matrix = rng.choice([-1.0, 1.0], (30, len(texts))) if matrix is None else matrix
    details = (
        Statement(text, **{k: v[at] for k, v in more.items()}) for at, text in enumerate(texts)
    )
    return replace(ds.Consultation.from_matrix(matrix), details=tuple(details))


def members(landscape):
    return {theme.name: sorted(map(int, theme.statements)) for theme in landscape.themes}


@pytest.mark.parametrize("language", LANGUAGES)
def test_subjects_are_found_and_named_in_their_own_words(language):
    found = members(ds.consult(voted(texts_in(language))))
    assert sorted(found.values()) == np.arange(36).reshape(3, 12).tolist()
    for name, (first, *_) in found.items():
        assert {*name.lower().split(", ")} <= {*LANGUAGES[language][1][first // 12].split()}


def test_neither_votes_nor_order_change_a_theme(shared):
    texts = ds.read_consultation(shared / "polis" / "farmland").texts
    one, other = (
        {theme.name: {each[int(id_)] for id_ in theme.statements} for theme in found.themes}
        for each in (texts, texts[::-1])
        for found in [ds.consult(voted(each))]
    )
    assert one == other


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.none() | st.text("ab İ的車ー่,1", max_size=12), min_size=12, max_size=25))
def test_any_texts_leave_each_statement_in_one_theme_or_all_in_none(texts):
    found = members(ds.consult(voted(texts)))
    assert sorted(at for own in found.values() for at in own) in ([], list(range(len(texts))))


def test_an_encoder_joins_texts_that_share_no_word_and_runs_once():
    texts, calls = [f"subject{at % 2}word{at}"[::-1] for at in range(12)], []

    def encoder(given):
        calls.append(given)
        return np.eye(2)[[int("subject1" in text[::-1]) for text in given]]

    found = members(ds.consult(voted(texts), encoder=encoder))
    assert sorted(found.values()) == [list(range(0, 12, 2)), list(range(1, 12, 2))]
    assert len(calls) == 1


def two_camps(leanings, seen=0.5):
    """A column for each pair of the camps' chances of agreeing."""
    rng = np.random.default_rng(0)
    chance = np.array(leanings).T.repeat(150, axis=0)
    matrix = np.where(rng.random(chance.shape) < chance, 1.0, -1.0)
    return np.where(rng.random(chance.shape) < seen, matrix, np.nan)


def test_a_theme_says_where_the_groups_meet_and_divide():
    leanings = [(0.85, 0.85), (0.97, 0.97), (0.8, 0.2), *[(0.97, 0.03), (0.2, 0.8)] * 5]
    themes = ["Parks", "parks ", *["Cars"] * 10, None]
    landscape = ds.consult(voted([None] * 13, two_camps(leanings, 0.8), theme=themes))
    cars, parks, other = landscape.themes
    assert (parks.groups, parks.best_supported, parks.most_divisive) == ("meet", "1", None)
    assert (cars.name, cars.groups, cars.divisive) == ("Cars", "divide", 10)
    assert int(cars.most_divisive) % 2 == 1
    assert (other.name, other.statements) == ("No theme", ("12",))


def test_one_divisive_statement_in_many_does_not_make_its_theme_divide():
    leanings = [(0.9, 0.1), *[(0.5, 0.5)] * 5, *[(0.97, 0.03), (0.1, 0.9)] * 5]
    themes = [*["Parks"] * 6, *["Cars"] * 10]
    _, parks = ds.consult(voted([None] * 16, two_camps(leanings, 0.8), theme=themes)).themes
    assert (parks.divisive, parks.groups) == (1, None)


def test_the_votes_tell_a_rewording_from_its_opposite():
    said = {
        "Close the high street to cars": (0.9, 0.1),
        "The high street should be closed to cars": (0.9, 0.1),
        "Do not close the high street to cars": (0.1, 0.9),
        "Closing the high street to cars is madness": (0.1, 0.9),
        "Charge 2 pounds for parking": (0.9, 0.1),
        "Charge 20 pounds for parking": (0.9, 0.1),
        **{f"{word} please": (0.1, 0.9) for word in ["Trees", "Buses", "Toilets", "Benches"]},
    }
    landscape = ds.consult(voted(list(said), two_camps(list(said.values()))))
    assert [sorted(idea) for idea in {*landscape.wordings.values()}] == [["0", "1"]]
    assert landscape.each_idea_once(["2", "1", "0"]) == ("2", "1")


def test_a_telling_word_keeps_short_statements_apart_unless_the_same_people_back_both():
    verbs = ["expand", "close", "repair", "move", "fund", "paint"]
    things = ["library", "pool", "park", "bridge", "road", "school", "market", "clinic"]
    texts = [f"How far do you agree? [We should {a} the {b}]" for b in things for a in verbs]
    matrix = two_camps([(0.97, 0.97)] * 6 + [(0.8, 0.2)] * 42, seen=0.9)
    matrix[:, 7] = matrix[:, 6]
    folded = ds.consult(voted(texts, matrix)).wordings.values()
    assert {frozenset(idea) for idea in folded} == {frozenset({"6", "7"})}


def test_the_words_of_a_template_are_no_likeness():
    form = (
        "Thinking about next year's council budget, local services, rising costs, staff, "
        "buildings and our long term plan, rate this proposal: {}"
    )
    texts = [*map(form.format, ["trees", "buses", "toilets", "benches", "lamps"]), *"vwxy"]
    assert not ds.consult(voted(texts, two_camps([(0.9, 0.9)] * 9))).rewordings


def test_without_enough_votes_only_the_same_words_under_one_question_are_folded():
    matrix = two_camps([(0.9, 0.9)] * 4)
    matrix[3:, 1:] = np.nan
    texts = ["More trees", "more trees!", "Trees, trees", "More trees"]
    landscape = ds.consult(voted(texts, matrix, question="aaab"))
    assert dict(landscape.rewordings) == {"0": ("1",)}


@pytest.fixture
def export(tmp_path):
    votes = [(who, what, 1 - 2 * (who * what % 3 == 1)) for who in range(20) for what in range(36)]
    pl.DataFrame(votes, ["participant", "statement", "vote"], orient="row").write_csv(
        tmp_path / "votes.csv"
    )
    comments = pl.DataFrame({"comment-id": range(36), "comment-body": texts_in("English")})
    comments.write_csv(tmp_path / "comments.csv")
    return tmp_path


def test_a_theme_column_is_read_beside_the_votes_or_the_texts(export):
    theme = pl.when(pl.nth(0) < 10).then(pl.lit("Early")).otherwise(pl.lit("Late")).alias("Theme")
    texts = pl.read_csv(export / "comments.csv").with_columns(theme)
    votes = pl.read_csv(export / "votes.csv").select("statement", "participant", "vote")
    for landscape in (ds.consult(export, statements=texts), ds.consult(votes.with_columns(theme))):
        assert members(landscape) == {"Early": list(range(10)), "Late": list(range(10, 36))}
        assert landscape.to_frame()["theme"][0] == "Early"


def test_polis_topics_are_taken_from_the_fitting_layer_and_get_words(export):
    layers = {
        "comment-id": range(36),
        "layer0-cluster-id": np.arange(36) // 2,
        "layer1-cluster-id": [*np.arange(35) // 12, -1],
        "layer1-distance": 0.5,
    }
    pl.DataFrame(layers).write_csv(export / "r1-comment-clusters.csv")
    found = members(ds.consult(export))
    assert [name[:3] for name in found] == ["0: ", "1: ", "2: ", "No "]
    assert "pupils" in list(found)[1].lower()
    assert found["No theme"] == [35]


def test_a_file_of_themes_does_not_bring_rejected_statements_back(export):
    comments = pl.read_csv(export / "comments.csv")
    moderated = pl.Series("moderated", [-1] + [1] * 35)
    comments.with_columns(moderated).write_csv(export / "comments.csv")
    themes = pl.DataFrame({"statement": range(1, 36), "theme": "All"})
    landscape = ds.consult(export, statements=themes)
    assert landscape.consultation.texts == tuple(comments["comment-body"][1:])
    assert [theme.name for theme in landscape.themes] == ["All"]
