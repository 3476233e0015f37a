"""Each kind of user, from their own file to a report that equals the command's; and mishaps."""

import io
import shlex
import shutil
import zipfile
from pathlib import Path

import numpy as np
import psutil
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from dissensus.readers.tables.source import MAX_BYTES
from tests.app.driving import soon

PAGE, TABLE, RESULT = "report.html", "not-for-sharing-table.csv", "not-for-sharing-result.json"
SCORES = "item,Ann,Bob,Cy\nOak,8,9,7\nElm,3,5,6\nAsh,6,2,4\nYew,5,7,9\n"


@pytest.fixture(autouse=True)
def at_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def own(examples):
    """An example, as the user's own file."""

    def copied(example, name):
        source = examples / example
        return Path((shutil.copytree if source.is_dir() else shutil.copy)(source, name))

    return copied


@pytest.fixture
def same_as(cli):
    """The page is that of this command, and the command and the call on show repeat it."""

    def check(user, *arguments):
        page, (command, python) = user.download(PAGE), user.code
        for words in ([*arguments, "--html", PAGE], shlex.split(command)[1:]):
            assert cli(*words).code == 0
            assert Path(PAGE).read_bytes() == page
            Path(PAGE).unlink()
        exec(python, {})
        assert Path(PAGE).read_bytes() == page

    return check


def accessible(user):
    tab = user.tab
    options = {"iframes": False, "resultTypes": ["violations"]}  # the pages have their own tests
    found = Axe().run(tab, options=options).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
    tab.set_viewport_size({"width": 360, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    tab.set_viewport_size({"width": 1280, "height": 800})


def contents(packed):
    """Of a Word or Excel file, apart from when it was made."""
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "core.xml" not in name}


def test_a_club_secretary_needs_one_click_after_the_drop(user, own, same_as, cli):
    file = own("club_top_three.csv", "Outing (Responses) – Sheet 1.csv")
    accessible(user)
    user.drop(file.name, file.read_bytes())
    user.press("Find the leader")
    user.tab.get_by_label("Title").fill('Our "summer" outing')
    with user.tab.expect_download() as started:  # straight from the field, and with a slow finger
        user.tab.get_by_role("link", name="Web page").click(delay=300)
    assert Path(started.value.path()).read_bytes() == user.download(PAGE)
    arguments = "rank", file, "--title", 'Our "summer" outing'
    same_as(user, *arguments)
    printed = cli(*arguments, "--docx", "a.docx", "--xlsx", "a.xlsx", "--csv", "a.csv", "--json")
    for ending in ("docx", "xlsx"):
        made = Path(f"a.{ending}").read_bytes()
        assert contents(user.download(f"report.{ending}")) == contents(made)
    assert user.download(TABLE) == Path("a.csv").read_bytes()
    assert user.download(RESULT).decode() == printed.out


def test_a_programme_officer_weighs_criteria_and_plans_the_next_round(user, own, same_as):
    user.choose(own("community_fund.xlsx", "Fund 2026.xlsx"))
    user.answer()  # all the criteria
    user.answer()  # of which a low risk is good
    user.tab.get_by_label("Budget").fill("200,000")
    user.press("Make a funding list")
    for label, value in [("Rule", "greedy"), ("impact", "2"), ("Arts: at least", "3")]:
        user.set(label, value)
    user.set("Plan another round", True)
    accessible(user)
    same_as(
        user,
        *("choose", "Fund 2026.xlsx", "--criteria", "impact=2,feasibility=1,risk=1"),
        *("--lower", "risk", "--budget", "200000", "--quota", "track=Arts:3.."),
        *("--rule", "greedy", "--assign", "next.csv", "--conflicts", "Conflicts"),
    )
    assert user.download("not-for-sharing-assignments.csv") == Path("next.csv").read_bytes()


def test_a_city_gets_the_projects_that_win(user, own, same_as):
    user.choose(own("town_budget.pb", "-town.pb"))
    user.press("Make a funding list")
    user.set("Rule", "equal-shares")
    same_as(user, "choose", "./-town.pb", "--rule", "equal-shares")


def test_a_model_evaluator_s_file_name_still_says_which_way_is_better(user, own, same_as):
    user.choose(own("benchmarks_ratings.csv", "nightly_ratings.csv"))
    user.press("Build a leaderboard")
    same_as(user, "rank", "nightly_ratings.csv", "--ranges")


def test_a_model_evaluator_holds_length_equal_and_adds_a_judge(user, own, same_as):
    user.choose(
        [own("chatbots/people.csv", "a.csv"), own("chatbots/machine_judge.csv", "judge.csv")]
    )
    user.press("Build a leaderboard")
    user.set("length", True)
    user.set("A leaderboard for each", "category")
    options = "--ranges", "--control", "length", "--judge", "judge.csv", "--by", "category"
    same_as(user, "rank", "a.csv", *options)


def test_a_facilitator_brings_a_folder_or_its_zip(new_user, own, same_as):
    folder = own("town_centre", "Town export")
    (first := new_user()).choose(folder, "Choose a folder")
    (second := new_user()).choose(shutil.make_archive("download", "zip", ".", folder))
    for user in (first, second):
        user.press("Report on the consultation")
    same_as(first, "consult", folder)
    assert second.download(PAGE) == first.download(PAGE)
    assert shlex.split(second.code[0])[2] == "download.zip"


def test_a_data_team_adds_known_answers_and_alone_sees_the_raters(user, own, same_as):
    user.choose(own("animals/labels.csv", "batch 7.csv"))
    user.drop("checked.csv", own("animals/gold.csv", "checked.csv").read_bytes())
    user.press("Known answers")
    user.press("Settle the labels")
    same_as(user, "labels", "batch 7.csv", "--gold", "checked.csv")
    rater = user.download("not-for-sharing-raters.csv").decode().splitlines()[1].split(",")[0]
    expect(user.report).not_to_contain_text(rater)
    user.press("Details for you", "link")
    expect(user.report).to_contain_text(rater)
    expect(user.report).to_contain_text("Not for sharing")


def test_an_ambiguous_file_is_settled_and_corrected_by_keyboard(user, same_as):
    tab = user.tab
    Path("jury.csv").write_text(SCORES)
    user.choose("jury.csv")
    expect(tab.get_by_role("button", name="Find the leader")).to_have_count(0)

    def reach(selector):
        for _ in range(30):
            tab.keyboard.press("Tab")
            if tab.locator(f"{selector}:focus").count():
                return tab.keyboard.press("Enter")
        pytest.fail(f"Tab does not reach {selector}")

    with user.acting():
        reach(".question .answer")
    reach("#role-4")
    with user.acting():
        reach("dialog .answer")
    tab.get_by_text("Not read as you meant it?").click()
    accessible(user)
    with user.acting():
        tab.get_by_role("button", name="Find the leader").press("Enter")
    same_as(user, "rank", "jury.csv", "--values", "ratings", "--ignore", "Cy")


def test_a_slip_of_the_pen_is_mended_with_one_press(user, same_as):
    Path("poll.csv").write_text("1st choice,2nd choice\n" + "Whitby,York\n" * 12 + "Witby,York\n")
    user.choose("poll.csv")
    user.press("Read 'Witby' as 'Whitby'")
    user.press("Find the leader")
    same_as(user, "rank", "poll.csv", "--rename", "Witby=Whitby")


def test_a_column_can_be_left_out_while_a_question_is_open(user):
    rows = "Oak,Ann,5,4,1\nOak,Bob,4,4,3\nElm,Ann,2,3,2\nElm,Bob,3,1,5\n"
    user.drop("panel.csv", f"application,reviewer,impact,need,flair\n{rows}")
    user.tab.get_by_role("button", name="flair: Not known yet").click()
    user.press("Leave it out")
    expect(user.tab.locator(".question")).to_contain_text("'impact' and 'need'.")


def test_reload_back_and_a_second_tab_lose_nothing(user, new_user):
    user.press("A club's vote", "link")
    user.tab.get_by_label("Number of places").fill("2")
    user.press("Make a funding list")
    user.set("Number of places", "3")
    three = user.code
    user.tab.reload()
    assert user.code == new_user(user.tab.url).code == three
    with user.acting():
        user.tab.go_back()
    expect(user.tab.get_by_label("Number of places")).to_have_value("2")


def test_a_broken_file_shows_its_line_as_text_and_can_be_corrected(user, app):
    name, markup = "<img src=x> ..\\..\\a_ratings.csv", "<script>alert(1)</script>"
    user.drop(name, SCORES.replace("3,5,6", f"3,5,6,{markup}"))
    expect(user.tab.locator(".trouble")).to_contain_text(f"{name}, line 3")
    expect(user.tab.locator(".lines [aria-current] code")).to_have_text(f"Elm,3,5,6,{markup}")
    assert user.tab.locator("main :is(img, script)").count() == 0
    assert [path for path in app.temporary.rglob("*") if "ratings" in path.name] == []
    accessible(user)
    Path("mended_ratings.csv").write_text(SCORES)
    user.choose("mended_ratings.csv", "Choose the corrected file")
    user.press("Find the leader")
    expect(user.report).to_contain_text("Oak")


def test_an_oversized_file_is_refused_before_it_is_copied(user):
    with Path("everything.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    sent = []
    user.tab.on("request", lambda request: sent.append(request.method))
    user.tab.get_by_label("Choose files").set_input_files("everything.csv")
    expect(user.tab.locator("#notice")).to_contain_text("everything.csv")
    expect(user.tab.locator("#notice")).to_contain_text("1,024 MiB")
    assert "PUT" not in sent


def test_long_work_runs_beside_other_work_and_may_be_cancelled_or_killed(app, user, new_user):
    def workers():
        children = psutil.Process(app.process.pid).children()
        return [each for each in children if "spawn_main" in " ".join(each.cmdline())]

    # Kemeny's optimum for random rankings of so many items takes the whole of its time limit.
    ranks = np.random.default_rng(0).random((5, 150)).argsort().T + 1
    rows = (f"i{item},{','.join(map(str, row))}\n" for item, row in enumerate(ranks))
    user.drop("hard_rankings.csv", "item,a,b,c,d,e\n" + "".join(rows))
    user.press("Find the leader")
    user.set("Way of counting", "kemeny", wait=False)

    other = new_user()
    other.drop("quick_ratings.csv", SCORES)
    other.press("Find the leader")
    expect(other.report).to_contain_text("Oak")
    user.tab.reload()
    expect(user.tab.get_by_role("progressbar")).to_be_visible()

    before = workers()
    user.press("Cancel")
    soon(lambda: not all(worker.is_running() for worker in before))
    user.press("Run it again", wait=False)
    for worker in workers():
        worker.kill()
    user.wait()
    expect(user.tab.locator(".trouble")).to_contain_text("ended before it was done")
    user.set("Way of counting", "borda")
    expect(user.report).to_contain_text("i1")
