import pandas as pd
import polars as pl
import pytest

import dissensus as ds
from tests.readers.following import suggestions

LONG = "task,worker,label\na,x,Yes\na,y,No\nb,x,No\nb,y,No\nc,y,Yes\n"
RATINGS = {("a", "x", 1), ("a", "y", 0), ("b", "x", 0), ("b", "y", 0), ("c", "y", 1)}


def ratings(annotations):
    columns = annotations.item, annotations.rater, annotations.level
    return {
        (annotations.items[i], annotations.raters[r], k) for i, r, k in zip(*columns, strict=True)
    }


def of_labels(*labels):
    return "item,rater,label\n" + "".join(f"i{n},r,{label}\n" for n, label in enumerate(labels))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (LONG, {}),
        (LONG.replace("task,worker", "Item ID,rater_id"), {}),
        (LONG.replace("task,worker,label", "HITId,WorkerId,Answer"), {}),
        (LONG.replace("label", "toxic"), {}),
        (LONG.replace("Yes", "1").replace("No", "0.0"), {}),
        (LONG.replace("Yes", "TRUE").replace("No", "false"), {}),
        (LONG.replace("a,y,No", "a,y, NO "), {}),
        (LONG.replace("Yes", "cat").replace("No", "dog"), {"positive": "Cat"}),
        (LONG.replace("Yes", "0").replace("No", "1"), {"positive": 0}),
        (LONG.replace("Yes", "mild").replace("No", "none"), {"order": "severe > mild > none"}),
        (LONG.replace("task,worker", "p,q"), {"columns": {"item": "p", "rater": "q"}}),
        (LONG + "c,x,Unsure\n", {"skip": ["unsure"], "positive": "Yes"}),
        (LONG + "c,x,\n", {}),
        (LONG + "c,x,N/A\n", {}),
        ("item,x,y\nc,,Yes\na,Yes,No\nb,No,No\n", {}),
        ("id;y;x\nc;Yes;NA\na;No;Yes\nb;No;No\n", {}),
        ("x,item,y,notes\nYes,a,No,odd\nNo,b,No,\n,c,Yes,\n", {}),
        ("item,x,y,Total\na,1,0,1\nb,0,0,0\nc,,1E+00,1\nTotal,1,1,2\n", {}),
        (LONG + "Source: our panel,,\n", {}),
        ("item,x,y,Majority vote,n_yes\nc,,Yes,Yes,1\na,Yes,No,No,1\nb,No,No,No,0\n", {}),
        ("item,No.,x,y\nc,3,,Yes\na,1,Yes,No\nb,2,No,No\n", {}),
        ("rater,a,b,c\nx,Yes,No,\ny,No,No,Yes\nconsensus,No,No,Yes\ngold,No,No,No\n", {}),
        ("annotator,a,b,c\nx,Yes,No,\ny,No,No,Yes\n", {}),
        (",x,y\nc,,Yes\na,Yes,No\nb,No,No\n", {"items": "rows"}),
    ],
)
def test_every_layout_and_spelling_gives_the_same_ratings(write, text, options):
    assert ratings(ds.read_labels(write(text), **options)) == RATINGS


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_with_numbers_for_ids_and_labels(frame):
    annotations = ds.read_labels(frame({"task": [1, 1], "worker": [1, 2], "label": [0, 1]}))
    assert ratings(annotations) == {("1", "1", 0), ("1", "2", 1)}


@pytest.mark.parametrize(
    ("labels", "ascending"),
    [
        (["10", "9", "-1"], ("-1", "9", "10")),
        (["Yes", "Unsure", "No"], ("No", "Unsure", "Yes")),
        (["good", "Poor", "GOOD", "GOOD", "excellent"], ("Poor", "GOOD", "excellent")),
    ],
)
def test_labels_keep_their_order_and_commonest_spelling(write, labels, ascending):
    assert ds.read_labels(write(of_labels(*labels))).labels == ascending


def test_everything_left_out_is_counted(write):
    text = LONG + "a,x,yes\nd,x,Unsure\nd,y,\n"
    assert ds.read_labels(write(text), skip=["Unsure", "Mabye"]).notes == (
        "Skipped 1 row with no label.",
        "Skipped 1 rating of 'Unsure'.",
        "Found no rating of 'Mabye' to skip.",
        "Counted 1 repeated rating only once.",
        "Left 1 item with no rating, and so with no label.",
    )


@pytest.mark.parametrize(
    ("text", "options", "line", "message"),
    [
        (LONG + "c,x,Yse\n", {}, 7, "'Yse' has no known place"),
        (LONG + "c,x,Maybe\n", {"positive": "Yes"}, 7, "needs two labels, but 'Maybe'"),
        (of_labels(1, 0, 1, "x"), {}, 5, "'x' has no known place"),
        (of_labels("a", "b", "c"), {"order": "a > b"}, 4, "'c' has no known place"),
        (LONG, {"positive": "toxic"}, 1, "no rating is 'toxic'"),
        (LONG, {"positive": "No", "order": "Yes > No"}, 1, "not the highest"),
        (of_labels("Yes", "yes"), {}, 1, "at least two labels"),
        (of_labels(*range(1001)), {"classes": True}, 1, "limit of 1,000"),
        (of_labels(*(f"I think {n}" for n in range(30))), {}, 1, "Free text"),
        (of_labels(*range(30), "many"), {}, 32, "'many'.*`skip`"),
        (LONG + "c,X,No\n", {}, 7, "letter case"),
        (LONG + ",x,No\n", {}, 7, "'task' is blank"),
        (LONG.replace("worker", "who"), {}, 1, "columns=..rater"),
        ("item,x,y\na,Yes,No\na,No,No\n", {}, 3, "'a' appears twice"),
        ("thing,x,y\na,Yes,No\n", {}, 1, "items=.rows"),
        ("task,worker,label\n", {}, 1, "no rows"),
        ("item,yes,no\na,4,1\nb,0,5\nc,3,2\n", {}, 1, "'yes' and 'no' are labels, not raters"),
        ("item,Yes,No,Total\na,4,1,5\nb,0,4,4\n", {}, 1, "table of counts"),
        ("item,cat,dog\na,4,1\nb,0,4\n", {"order": "cat > dog"}, 1, "table of counts"),
        ("item,0,1\na,4,1\nb,0,5\nc,3,2\nd,5,0\ne,4,1\n", {}, 1, "add up alike"),
        ("item,x,gold,truth\na,1,1,1\nb,0,0,0\n", {}, 1, "could each be the expert's"),
    ],
)
def test_bad_labels_name_their_line_and_cause(write, text, options, line, message):
    with pytest.raises(ds.InputError, match=message) as caught:
        ds.read_labels(write(text), **options)
    assert caught.value.line == line


@pytest.mark.parametrize(
    "text",
    [
        "item,x,gold,y\nc,,,Yes\na,Yes,No,No\nb,No,Yes,No\n",
        "item,x,y,Ground truth,Total\nc,,1,,1\na,1,0,0,1\nb,0,0,1,0\nTotal,1,1,1,2\n",
        "task,worker,label,expert\na,x,1,0\na,y,0,0\nb,x,0,1\nb,y,0,1\nc,y,1,\n",
    ],
)
def test_a_gold_column_is_the_expert_and_no_rater(write, text):
    annotations = ds.read_labels(write(text))
    assert ratings(annotations) == RATINGS
    assert annotations.expert.tolist() == [0, 1, -1]


def test_a_column_that_says_which_raters_are_experts_holds_no_labels(write):
    annotations = ds.read_labels(write("task,worker,label,expert\na,x,1,1\na,y,0,0\n"))
    assert annotations.expert is None
    assert annotations.notes == ("Took no labels from the column 'expert'.",)


def test_a_row_sum_is_no_rater_whatever_its_name(write):
    annotations = ds.read_labels(write("item,x,y,z,flags\na,1,1,0,2\nb,0,0,0,0\nc,0,1,0,1\n"))
    assert annotations.raters == ("x", "y", "z")
    assert annotations.notes[0] == "Left out the column 'flags': worked out from the other cells."


def test_a_column_headed_no_stays_unless_it_numbers_the_rows(write):
    assert ds.read_labels(write("item,Li,No\na,4,1\nb,1,5\nc,3,2\n")).raters == ("Li", "No")


class TestTexts:
    @pytest.fixture
    def read(self, write):
        return lambda texts, **more: ds.read_labels(
            write(LONG), texts=write(texts, "t.csv"), **more
        )

    def test_they_join_by_id_and_answers_never_become_text(self, read):
        rows = ["c,3,,low,", "b,2,two,low,no", "a,1,one,high,Yes", "z,9,nine,low,No"]
        annotations = read("\n".join(["item_id,prompt,response,harm,safety_gold", *rows]))
        assert annotations.texts.joined() == ["1\none", "2\ntwo", "3"]
        assert annotations.expert.tolist() == [1, 0, -1]
        assert "Left out the texts of 1 item that nobody rated." in annotations.notes

    def test_columns_can_be_named(self, read):
        annotations = read("id,p,q\na,1,No\nb,2,No\nc,3,Yes\n", text_columns=["p"], expert="q")
        assert annotations.texts.joined() == ["1", "2", "3"]
        assert annotations.expert.tolist() == [0, 0, 1]

    def test_the_ratings_file_can_hold_them(self, write):
        path = write("task,worker,label,text\na,x,1,one\na,y,0,one\nb,x,0,two\n")
        assert ds.read_labels(path, texts=path).texts.joined() == ["one", "two"]

    @pytest.mark.parametrize(
        ("texts", "message"),
        [
            ("id,text\nA,1\nb,2\nc,3\n", "1 of the 3 rated items .* no row for 'a'.*also has 'A'"),
            ("id,text\na,1\nb,2\nc,3\na,4\n", r"t.csv:5: item 'a' has another 'text' on line 2"),
            ("id,text\na,1\nb,\nc,3\n", "t.csv:3: item 'b' has no text"),
            ("id,p,q\na,1,1\nb,2,2\nc,3,3\n", "`text_columns`"),
            ("key,text\na,1\n", "names the item"),
            ("id,text,gold\na,1,Yes\nb,2,bad\nc,3,No\n", "t.csv:3: the expert's label 'bad'"),
        ],
    )
    def test_texts_that_do_not_join_are_refused(self, read, texts, message):
        with pytest.raises(ds.InputError, match=message):
            read(texts)

    def test_new_texts_need_no_ids_but_every_field_that_was_trained_on(self, write):
        texts = ds.read_texts(write("text,lang\nhello,en\nhej,sv\n"), usual=["comment"])
        assert (texts.items, texts.joined()) == (("1", "2"), ["hello", "hej"])
        with pytest.raises(ds.InputError, match="no column 'context'"):
            ds.read_texts(write("id,response\n1,hello\n"), usual=["context", "response"])


def tickets(header):
    """Under four headers: of the item, the rater, the label and a number about the rating."""
    kinds, raters = ["bug", "billing", "spam"], ["ann", "bo", "cy"]
    rows = [
        f"{100 + item},{rater},{kinds[(item + (item == at)) % 3]},{5 + (7 * item + at) % 11}"
        for item in range(12)
        for at, rater in enumerate(raters)
    ]
    return "\n".join([header, *rows])


@pytest.mark.parametrize(
    "header", ["ticket_id,annotator,category,seconds", "Case,Coder,Label,Duration (s)"]
)
@pytest.mark.parametrize("options", [{}, {"twice": "last"}])
def test_a_long_table_needs_no_known_header_for_its_items(write, header, options):
    expected = ratings(ds.read_labels(write(tickets("item,rater,label,seconds"))))
    assert ratings(ds.read_labels(write(tickets(header)), **options)) == expected


@pytest.mark.parametrize(
    "header",
    [
        "ticket,who,category,seconds",
        "ticket,who,label,effort",
        "item,who,category,effort",
        "ticket,annotator,category,effort",
    ],
)
def test_a_long_table_in_doubt_is_offered_whole_commands(write, cli, header):
    expected = cli("labels", write(tickets("item,rater,label,seconds")), "--json").json["items"]
    first, *_ = offered = [*suggestions(cli("labels", write(tickets(header)))).values()]
    assert all("--column" in command and "--items" not in command for command in offered)
    assert cli(*first, "--json").json["items"] == expected
