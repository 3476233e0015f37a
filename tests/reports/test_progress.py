import time

import dissensus as ds
from dissensus import progress
from dissensus.render import progress as view


def test_quick_work_is_silent_but_notices_are_not(capsys):
    with ds.show_progress(), progress.task("Counting"):
        progress.notice("a\x1b[2Jb")
    assert capsys.readouterr() == ("", "a\\x1b[2Jb\n")


def test_long_work_shows_how_far_it_is_and_what_it_is_doing(capsys, monkeypatch):
    monkeypatch.setattr(view, "_QUIET_SECONDS", 0)
    shown = ""
    with progress.task("Fitting", 4) as fitting, progress.task("Compiling"):
        fitting.done = 1
        with ds.show_progress():
            for _ in range(1000):
                time.sleep(0.01)
                if shown := capsys.readouterr().err:
                    break
    assert shown.startswith("Fitting 25%, ")
    assert "(Compiling)" in shown
