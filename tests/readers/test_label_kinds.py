"""Classes, measurements, lists, Label Studio's export, and the files beside the ratings."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest

import dissensus as ds
from dissensus.errors import Undecided
from dissensus.hints import Option
from tests.labels.crowds import crowd
from tests.readers.test_labels import of_labels, ratings

ANIMALS = "task,worker,label\na,x,big cat\na,y,dog\nb,x,dog\nb,y,dog\nc,y,big cat\n"
RATINGS = {("a", "x", 0), ("a", "y", 1), ("b", "x", 1), ("b", "y", 1), ("c", "y", 0)}
LISTS = {
    "item": ["a", "b", "c"],
    "raters": [["x", "y"], ["x", "y"], ["y"]],
    "labels": [["big cat", "dog"], ["dog", "dog"], ["big cat"]],
}


def frame_of(seen):
    return pl.DataFrame({"item": seen.item, "rater": seen.rater, "label": seen.level})


@pytest.mark.parametrize(
    ("labels", "options", "classes"),
    [
        (["dog", "Cat", "cat", "cat", "cow"], {}, ("cat", "cow", "dog")),
        (["spam", "ham"], {}, ("ham", "spam")),
        (["good", "poor", "spam", "other", "spam"], {}, ("good", "other", "poor", "spam")),
        (["10", "9", "2"], {"classes": True}, ("2", "9", "10")),
        (["Yes", "No"], {"classes": True}, ("No", "Yes")),
    ],
)
def test_words_with_no_known_order_are_classes(write, labels, options, classes):
    annotations = ds.read_labels(write(of_labels(*labels)), **options)
    assert (annotations.labels, annotations.ordered) == (classes, False)


def test_a_rare_class_that_looks_like_a_slip_is_named(write):
    path = write(of_labels(*["horse", "cow"] * 30, "hrose", "emu"))
    assert "'hrose' like 'horse'" in ds.read_labels(path).notes[0]
    assert ds.read_labels(path, rename={"hrose": "horse"}).labels == ("cow", "emu", "horse")


@pytest.mark.parametrize("options", [{"classes": True, "positive": "dog"}, {"scale": True}])
def test_options_that_contradict_the_classes_are_refused(write, options):
    with pytest.raises(ds.InputError, match="order"):
        ds.read_labels(write(ANIMALS), **options)


class TestNumbers:
    @pytest.mark.parametrize("labels", [3, 5, 10, 60])
    def test_codes_of_classes_stop_and_either_answer_goes_on(self, labels):
        table = frame_of(crowd(600, 20, 5, labels, slips=True, others=1).seen)
        with pytest.raises(Undecided, match="What are they"):
            ds.read_labels(table)
        assert not ds.read_labels(table, classes=True).ordered
        assert ds.read_labels(table, scale=True).ordered

    @pytest.mark.parametrize("labels", [3, 5, 10, 60])
    @pytest.mark.parametrize("items", [20, 2000])
    def test_a_scale_is_not_asked_about_even_among_spammers(self, labels, items):
        for seed in range(3):
            seen = crowd(items, 20, 5, labels, spam=0.3, others=1, seed=seed).seen
            assert ds.read_labels(frame_of(seen)).ordered

    def test_fractions_are_no_codes(self):
        table = frame_of(crowd(600, 20, 5, 5, slips=True, others=1).seen)
        assert ds.read_labels(table.with_columns(pl.col("label") / 2)).ordered

    def test_real_classes_stop_and_a_real_scale_does_not(self, shared):
        for name in ("dog", "ms", "cf"):
            with pytest.raises(Undecided):
                ds.read_labels(shared / "crowd" / name / "label.csv")
        assert ds.read_labels(shared / "crowd" / "adult" / "label.csv").ordered

    def test_many_different_ones_are_continuous(self, write):
        rows = "".join(f"i{n};r;{n},5\n" for n in range(40))
        path = write(f"item;rater;label\n{rows}j;r;N/A\nk;r;-99\nl;r;unsure\n")
        annotations = ds.read_labels(path, skip=[-99, "unsure"])
        assert sorted(annotations.continuous.values) == [n + 0.5 for n in range(40)]
        assert np.bincount(annotations.level).tolist() == [8] * 5
        assert "Skipped 3 ratings" in annotations.notes[0]


class TestLists:
    @pytest.mark.parametrize(
        "text",
        [
            "item,raters,labels\na,x;y,big cat; dog\nb,x;y,dog;dog\nc,y,big cat\n",
            'id,annotators,annotations\na,"x,y","big cat,dog"\nb,"x,y","dog,dog"\nc,y,big cat\n',
            pd.DataFrame(LISTS).to_csv(index=False),
            pd.DataFrame(LISTS).map(lambda cell: str(np.array(cell))).to_csv(index=False),
            pl.DataFrame(LISTS).write_ndjson(),
            pl.DataFrame(LISTS).rename({"raters": "worker_id", "labels": "label"}).write_json(),
        ],
    )
    def test_every_spelling_gives_the_same_ratings(self, write, text):
        assert ratings(ds.read_labels(write(text))) == RATINGS

    @pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
    def test_frames_with_numbers_a_gap_and_an_unrated_item(self, frame):
        table = {"id": [1, 2], "annotator_ids": [[7, 8, 9], []], "labels": [[0, None, 1], []]}
        annotations = ds.read_labels(frame(table))
        assert ratings(annotations) == {("1", "7", 0), ("1", "9", 1)}
        assert annotations.items == ("1", "2")

    def test_lists_of_different_lengths_name_their_line(self, write):
        with pytest.raises(ds.InputError, match=r":3: there are 2 raters and 1 label"):
            ds.read_labels(write("item,raters,labels\na,x;y,1;0\nb,x;y,1\n"))

    def test_raters_without_their_labels_are_no_wide_table(self, write):
        with pytest.raises(ds.InputError, match="lists raters"):
            ds.read_labels(write("item,raters,said\na,x;y,1;0\nb,x;y,1;1\n"))

    def test_a_comma_in_one_raters_name_makes_no_list(self, write):
        text = 'item,rater,label\na,"Li, Ann","a, b"\nb,"Li, Ann","c, d"\n'
        assert ds.read_labels(write(text)).raters == ("Li, Ann",)


class TestLabelStudio:
    def annotation(self, user, *choices, name="animal", **more):
        result = {"from_name": name, "to_name": "text", "type": "choices"}
        return {"completed_by": user, "result": [result | {"value": {"choices": choices}}], **more}

    @pytest.fixture
    def tasks(self):
        one = self.annotation
        annotations = {
            "a": [one("x", "big cat"), one({"id": "y", "email": "y@example.org"}, "dog")],
            "b": [one("x", "dog"), one("y", "dog"), one("z", "emu", reviews=[{"accepted": False}])],
            "c": [one("y", "big cat"), {"completed_by": "x", "result": [], "was_cancelled": True}],
            "d": [],
        }
        guess = [one(None, "emu")]
        return [
            {
                "id": item,
                "data": {"text": f"About {item}"},
                "annotations": each,
                "predictions": guess,
            }
            for item, each in annotations.items()
        ]

    def read(self, write, tasks, **options):
        return ds.read_labels(write(json.dumps(tasks, indent=1), "export.json"), **options)

    def test_answers_and_texts_are_read_and_the_rest_is_counted(self, write, tasks):
        annotations = self.read(write, tasks)
        assert ratings(annotations) == RATINGS
        assert annotations.texts.joined() == [f"About {item}" for item in "abcd"]
        said = " ".join(annotations.notes)
        assert all(
            n in said for n in ("1 skipped annotation", "1 rejected", "1 item with no rating")
        )
        assert ds.inspect(write(json.dumps(tasks), "export.json")).kind == "labels"

    def test_items_can_be_named_by_a_field_of_their_data(self, write, tasks):
        for task in tasks:
            task["data"]["image"] = f"{task['id']}.jpg"
        hints = [note.hint for note in self.read(write, tasks).notes]
        assert any(Option("columns", {"item": "image"}) in hint for hint in hints)
        with pytest.raises(Undecided, match="each task's 'image'"):
            self.read(write, tasks, gold={"b.jpg": "dog"})
        assert self.read(write, tasks, columns={"item": "id"}, gold={"b": "dog"}).gold[1] == 1
        named = self.read(write, tasks, columns={"item": "image"}, gold={"b.jpg": "dog"})
        assert ratings(named) == {(f"{item}.jpg", *rest) for item, *rest in RATINGS}
        assert (named.texts.joined()[1], named.gold[1]) == ("About b", 1)
        with pytest.raises(ds.InputError, match="image"):
            self.read(write, tasks, columns={"item": "photo"})

    def test_its_csv_export_needs_no_options(self, write):
        rows = [
            f"{label},{n},{rater},{item},3.{n}" for n, (item, rater, label) in enumerate(RATINGS)
        ]
        path = write("\n".join(["animal,annotation_id,annotator,id,lead_time", *rows]))
        assert ratings(ds.read_labels(path)) == RATINGS

    def test_of_several_questions_one_must_be_chosen(self, write, tasks):
        for task, stars in zip(tasks, [5, 2], strict=False):
            result = {"from_name": "stars", "type": "rating", "value": {"rating": stars}}
            task["annotations"][0]["result"].append(result)
        with pytest.raises(Undecided, match=r"animal.*stars"):
            self.read(write, tasks)
        assert ratings(self.read(write, tasks, columns={"label": "animal"})) == RATINGS
        assert self.read(write, tasks, columns={"label": "stars"}).labels == ("2", "5")

    def test_what_is_no_single_label_is_refused(self, write, tasks):
        tasks[0]["annotations"] = [self.annotation("x", "dog", "emu")]
        with pytest.raises(ds.InputError, match="gives 2 labels"):
            self.read(write, tasks)
        tasks[0]["annotations"][0]["result"][0]["type"] = "rectanglelabels"
        with pytest.raises(ds.InputError, match="Spans, boxes"):
            self.read(write, tasks[:1])
        with pytest.raises(ds.InputError, match="not a task"):
            self.read(write, [*tasks, 7])


class TestSideFiles:
    def read(self, write, **files):
        named = {name: write(text, f"{name}.csv") for name, text in files.items()}
        return ds.read_labels(write(ANIMALS), **named)

    def test_known_answers_may_cover_some_items_and_others(self, write):
        annotations = self.read(write, gold="id,text,label\nb,two,DOG\nc,three,\nz,nine,dog\n")
        assert annotations.gold.tolist() == [-1, 1, -1]
        assert len(annotations.notes) == 3

    @pytest.mark.parametrize(
        "gold",
        [
            "Image,Correct Answer,checked by\na,Dog,me\nb,dog,me\n",
            "item,label,Correct label\na,big cat,dog\nb,big cat,dog\n",
            "checked by,animal,filename\nme,dog,a\nme,dog,b\n",
            "photo,animal\na,dog\nb,dog\n",
        ],
    )
    def test_known_answers_are_found_under_other_headers(self, write, gold):
        assert self.read(write, gold=gold).gold.tolist() == [1, 1, -1]

    @pytest.mark.parametrize("kind", [dict, pd.Series])
    def test_known_answers_may_be_a_mapping(self, write, kind):
        annotations = ds.read_labels(write(ANIMALS), gold=kind({"b": "dog", "c": None}))
        assert annotations.gold.tolist() == [-1, 1, -1]

    def test_a_rare_class_that_no_rater_chose_is_added(self, write):
        path = write(of_labels(*[*"abcdefghijk"] * 2))
        gold = pl.DataFrame({"item": [f"i{n}" for n in range(12)], "truth": [*"abcdefghijkz"]})
        assert ds.label(path, gold=gold).to_frame().filter(id="i11")["label"].item() == "z"

    @pytest.mark.parametrize(
        ("files", "message"),
        [
            ({"gold": "item,gold\na,0\nb,1\n"}, "gold.csv:2: the known answer '0' is not"),
            ({"gold": "item,gold\nA,dog\n"}, "none of its items"),
            ({"gold": "item,gold\na,dog\na,big cat\n"}, "another 'gold' on line 2"),
            ({"gold": "item,gold\na,\n"}, "no rated item has"),
            ({"gold": "item,pet,by\na,dog,me\nb,dgo,me\nc,dog,me\n"}, ":3: the known answer 'dgo'"),
            ({"gold": "a,dog\nb,dog\n"}, "no header"),
            ({"gold": "item,p,q\na,dog,dog\n"}, "not clear which"),
            ({"attributes": "rater,age\nx,old\nx,young\n"}, "rater 'x' has two different rows"),
            ({"attributes": "rater,age\nX1,old\n"}, "rater ids match"),
        ],
    )
    def test_files_that_do_not_join_are_refused(self, write, files, message):
        with pytest.raises(ds.InputError, match=message):
            self.read(write, **files)

    def test_attributes_join_by_id(self, write):
        age = self.read(write, attributes="age,WorkerId\nyoung,y\nold,x\n").attributes["age"]
        assert [age.names[group] for group in age.group] == ["old", "young"]
