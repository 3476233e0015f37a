"""What holds for every page: names stay text, and it fits a phone and a sheet of paper."""

import csv
import re
from dataclasses import replace

import pytest

import dissensus as ds
from dissensus.data.consultation import Statement
from dissensus.reports.palette import COLOURS

MARKUP = "</script><img src=x>"
NAMES = [MARKUP, "=1+1", '"><!--{{ 7*7 }}', "W" * 90, "שלום", "図書館", "a\u202eb"]


def awkward_ballots():
    return ds.Preferences.from_ranks([range(7), range(7), [1, 0, 2, 3, 4, 6, 5]], NAMES)


def awkward_consultation(town):
    plain = town.consultation
    details = [Statement(name + MARKUP, MARKUP, MARKUP) for name in (NAMES * 4)[: plain.shape[1]]]
    groups = replace(plain.attributes["age"], names=tuple(NAMES[:3]))
    return replace(plain, details=tuple(details), attributes={MARKUP: groups})


RESULTS = {
    "rank": lambda town: awkward_ballots(),
    "rule": lambda town: ds.rank(awkward_ballots(), "kemeny"),
    "choose": lambda town: ds.choose(awkward_ballots(), top=2, rule="lottery"),
    "compare": lambda town: ds.compare(awkward_ballots(), repeats=2),
    "consult": lambda town: ds.consult(awkward_consultation(town)),
    "audit": lambda town: ds.audit(awkward_consultation(town), ["mean"], splits=1),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_awkward_names_on_a_phone_in_the_dark(open_page, town, kind):
    result = RESULTS[kind](town)
    tab = open_page(result, width=340, title=MARKUP, color_scheme="dark")
    tab.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    text = tab.locator("main").inner_text()
    assert MARKUP in text
    assert "\u202e" not in text
    assert tab.title().startswith(MARKUP)
    assert tab.locator("img").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth") == 340
    paper = "getComputedStyle(document.body).getPropertyValue('--paper')"
    assert tab.evaluate(paper) == COLOURS["paper"].dark
    tab.emulate_media(media="print")
    assert tab.evaluate(paper) == COLOURS["paper"].light
    assert tab.locator("nav:visible, input:visible").count() == 0
    assert all(figure.draw().axes for figure in ds.figures(result).values())


def test_a_right_to_left_name_is_set_apart_in_a_sentence(open_page):
    tab = open_page(ds.Preferences.from_ranks([[1, 2]], ["בית ספר", "<b>"]))
    assert tab.locator("h1").inner_html() == "<bdi>בית ספר</bdi> comes first, overruling nobody."


def test_names_stay_text_in_the_terminal_and_in_csv(cli, write, tmp_path):
    ballots = write(f"item,judge 1,judge 2\n{MARKUP},1,1\n=1+1,2,2\n[bold]x,3,3\n")
    out = cli("rank", ballots, "--values", "ranks", "--csv", tmp_path / "out.csv").out
    assert all(name in out for name in (MARKUP, "=1+1", "[bold]x"))
    _, *rows = csv.reader((tmp_path / "out.csv").read_text("utf-8").splitlines())
    assert [row[0] for row in rows] == [MARKUP, "'=1+1", "[bold]x"]


def luminance(colour):
    channels = (int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5))
    linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return sum(c * weight for c, weight in zip(linear, (0.2126, 0.7152, 0.0722), strict=True))


@pytest.mark.parametrize("theme", [0, 1], ids=["light", "dark"])
def test_contrast_meets_wcag_aa(theme):
    def contrast(role, ground):
        low, high = sorted(luminance(COLOURS[name][theme]) + 0.05 for name in (role, ground))
        return high / low

    for role in ("ink", "muted", "accent"):
        assert min(contrast(role, ground) for ground in ("paper", "card", "wash")) >= 4.5
    assert min(contrast(role, "card") for role in COLOURS if role.startswith("series")) >= 3


def test_other_things_have_no_page(tmp_path):
    with pytest.raises(ds.InputError, match="Give preferences"):
        ds.write_page([1, 2], tmp_path / "page.html")


@pytest.mark.parametrize(
    ("command", "rows", "options"),
    [
        ("rank", "voter,a,b,c\nx,1,2,\ny,,1,2\nz,2,,1", ["--values", "ranks"]),
        ("rank", "Rank1,Rank2\na,b\novervote,a\nb,a", []),
        ("rank", "Rank1,Rank2\na,b\novervote,a\nb,c", ["--method", "bioconsert"]),
        ("rank", "model_a,model_b,winner\na,b,model_a\na,b,tie (bothbad)", []),
        (
            "consult",
            "participant,statement,vote\n"
            + "".join(f"{p},{s},{1 if p < 5 else -1}\n" for p in range(30) for s in range(8)),
            [],
        ),
    ],
    ids=["blanks", "overvotes", "rule", "both bad", "bloc of yea-sayers"],
)
def test_a_page_names_no_option_of_the_command(cli, write, tmp_path, command, rows, options):
    outcome = cli(command, write(rows), *options, "--html", tmp_path / "page.html")
    assert outcome.code == 0
    text = re.sub(
        r"(?s)<(style|script).*?</\1>|<.*?>", " ", (tmp_path / "page.html").read_text("utf-8")
    )
    assert not re.findall(".{30}--[a-z]+", text)
