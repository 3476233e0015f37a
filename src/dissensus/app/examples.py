"""The invented examples. A wheel holds a copy of the repository's folder."""

from pathlib import Path
from typing import NamedTuple

from dissensus.app.plan import Plan
from dissensus.app.uploads import Upload

_PACKAGE = Path(__file__).parent.parent
_FOLDER = _PACKAGE / "examples"
if not _FOLDER.is_dir():
    _FOLDER = _PACKAGE.parent.parent / "examples"


class Example(NamedTuple):
    label: str
    about: str
    files: str  # a pattern

    def plan(self) -> Plan:
        paths = sorted(_FOLDER.glob(self.files))
        uploads = (Upload(path.name, path, path.stat().st_size) for path in paths)
        return Plan(tuple(uploads), example=True)


EXAMPLES = (
    Example("A club's vote", "Everybody names their top three outings", "club_top_three.csv"),
    Example("A funding round", "A workbook of reviews and costs", "community_fund.xlsx"),
    Example("A town's budget", "Residents tick the projects they want", "town_budget.pb"),
    Example("A consultation", "People agree or disagree with statements", "town_centre/*.csv"),
    Example("A leaderboard", "Models compared by people and a machine", "chatbots/[pm]*.csv"),
    Example("A crowd's labels", "Raters name the animal in each photo", "animals/*.csv"),
)
