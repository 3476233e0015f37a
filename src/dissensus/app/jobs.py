"""What the app offers, as data: each job and its settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from dissensus.app.reading_settings import READING
from dissensus.app.settings import Setting, file, menu

if TYPE_CHECKING:
    from dissensus.readers.inspection import Kind


class Table(NamedTuple):
    """One of a result's tables, as a download. `option` is the command's for it."""

    label: str
    option: str


@dataclass(frozen=True)
class Job:
    """
    Attributes:
        command: The command that does the same, and `function` its public function.
        settings: Those in view, and `more` those that are folded away.
        asks: The settings to show before it runs.
        fixed: Keywords that make it this job.
        best_for: Facts about votes for which it is offered first.
        tables: By name, the result's tables beside the main one.
    """

    label: str
    about: str
    kind: "Kind"
    command: str
    function: str
    settings: tuple[Setting, ...]
    more: tuple[Setting, ...] = ()
    asks: tuple[str, ...] = ()
    fixed: Mapping[str, Any] = field(default_factory=dict)
    best_for: tuple[str, ...] = ()
    main_table: str = "Every item's figures"
    tables: Mapping[str, Table] = field(default_factory=dict)

    @property
    def every_setting(self) -> tuple[Setting, ...]:
        return (*self.settings, *self.more)


TITLE = Setting("title", "Title of the report")

_TOP = Setting("top", "Size of a shortlist", "number", "Says who is surely on it, and who may be.")
_CONFIDENCE = menu(
    "confidence", "How sure to be", {None: "95%", 0.8: "80%", 0.9: "90%", 0.99: "99%"}
)
_CRITERIA = Setting("criteria", "Weight of each criterion", "weights", needs="criteria")
_WEIGHTS = menu(
    "weights",
    "A weight is",
    {None: "As it was read", "survey": "A person's say", "counts": "A number of people"},
    needs="weights",
)
_NEXT_ROUND = (
    Setting(
        "assign",
        "Plan another round of reviews",
        "tick",
        "Says who should review what next.",
        needs="reviewers",
        writes="next-round.csv",
    ),
    Setting(
        "capacity",
        "Most new reviews for one reviewer",
        "number",
        needs="reviewers",
        only_with="assign",
    ),
    file(
        "conflicts",
        "Conflicts of interest",
        "A reviewer and an item in each row.",
        "conflicts coi",
        needs="reviewers",
        only_with="assign",
    ),
)
_OF_A_LOG = (
    Setting("control", "Hold equal between the two sides", "ticks", needs="measures"),
    file(
        "judge",
        "A machine judge's verdicts",
        "A log like the main one. It counts as far as people's votes bear it out.",
        "judge verdicts",
        needs="pairs",
    ),
    menu("by", "A leaderboard for each", {None: "None: all votes together"}, needs="categories"),
)
_ASSIGNMENTS = {"assignments": Table("Who reviews what next", "assign")}

JOBS = {
    "leader": Job(
        "Find the leader",
        "Who comes first, by how much, and what the votes leave open.",
        "preferences",
        "rank",
        "rank",
        settings=(_TOP, _CRITERIA, TITLE),
        more=(
            menu(
                "method",
                "Way of counting",
                {
                    None: "Head to head, in tiers",
                    "borda": "Points for places (Borda)",
                    "copeland": "Contests won (Copeland)",
                    "kemeny": "Fewest disagreements (Kemeny)",
                },
            ),
            Setting(
                "tau",
                "Share of voters who may be overruled",
                help="Such as 30%. Otherwise, anything below half.",
            ),
            _WEIGHTS,
            *_OF_A_LOG,
            *_NEXT_ROUND,
        ),
        tables=_ASSIGNMENTS,
    ),
    "list": Job(
        "Make a funding list",
        "Or any final list, with a reason for each decision.",
        "preferences",
        "choose",
        "choose",
        settings=(
            Setting("top", "Number of places", "number", instead_of="budget"),
            Setting("budget", "Budget", instead_of="top"),
            menu(
                "rule",
                "Rule",
                {
                    None: "The usual one for these votes",
                    "greedy": "Go down the list, best first",
                    "best": "The most merit in total",
                    "equal-shares": "An equal share for each voter",
                    "lottery": "Draw lots among close calls",
                },
            ),
            _CRITERIA,
            TITLE,
        ),
        more=(
            Setting("quota", "Places for each group", "quotas", needs="groups of items"),
            Setting(
                "seed",
                "Number that decides a draw",
                "number",
                "Take one that nobody could know in advance.",
            ),
            _CONFIDENCE,
            *_NEXT_ROUND,
        ),
        asks=("top", "budget"),
        best_for=("costs", "assigned"),
        tables=_ASSIGNMENTS,
    ),
    "leaderboard": Job(
        "Build a leaderboard",
        "Everything in order, with the ranks that each could really have.",
        "preferences",
        "rank",
        "rank",
        settings=(_TOP, _CRITERIA, *_OF_A_LOG, TITLE),
        more=(_CONFIDENCE, _WEIGHTS),
        fixed={"ranges": True},
        best_for=("pairs", "examples"),
    ),
    "consultation": Job(
        "Report on the consultation",
        "What people support, which groups they form, and where those meet.",
        "consultation",
        "consult",
        "consult",
        settings=(
            menu(
                "groups",
                "Opinion groups",
                {None: "As many as the votes show", **{n: str(n) for n in range(2, 6)}},
            ),
            Setting(
                "slate",
                "Statements that speak for everybody",
                "number",
                "Otherwise 10, where there are many. With 0 there is no slate.",
            ),
            TITLE,
        ),
        more=(
            file(
                "population",
                "Population figures",
                "A row for each group: its attribute, its name, and its share or count.",
                "population census margins",
            ),
            Setting("since", "Say what has changed since", help="Such as 2026-01-31, or 7 days."),
            _TOP,
            Setting("min_group_size", "Fewest people who make a group", "number", "Otherwise 10."),
            Setting("without_yea_sayers", "Leave out those who agreed with everything", "tick"),
            _WEIGHTS,
            _CONFIDENCE,
        ),
        main_table="Every statement's figures",
    ),
    "labels": Job(
        "Settle the labels",
        "One label for each item, the items that split the raters, and whom to trust.",
        "labels",
        "labels",
        "label",
        settings=(
            menu(
                "method",
                "Kind of question",
                {
                    None: "As the labels suggest",
                    "truth": "It has one right answer",
                    "balanced": "People may fairly differ",
                    "majority": "Just count the votes",
                },
            ),
            Setting("skip", "Labels that count as no answer", "ticks", needs="labels"),
            TITLE,
        ),
        fixed={"evaluate": True},
        main_table="Each item's label",
        tables={
            "raters": Table("Each rater's accuracy", "raters_csv"),
            "ask_next": Table("What to label next", "ask_next_csv"),
        },
    ),
}


def settings_for(kind: "Kind") -> dict[str, Setting]:
    """By name, all that can be set for one kind of votes."""
    of_jobs = (each for job in JOBS.values() if job.kind == kind for each in job.every_setting)
    return {each.name: each for each in (*of_jobs, *READING[kind])}


def side_files(kind: "Kind") -> dict[str, Setting]:
    return {name: each for name, each in settings_for(kind).items() if each.control == "file"}
