"""What a log says beside who won: prompts, lengths, categories and machine judges' verdicts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from dissensus.data.answers import Floats, Positions

if TYPE_CHECKING:
    import polars as pl

    from dissensus.data.preferences import Preferences


@dataclass(frozen=True, eq=False)
class Judge:
    """A machine judge's verdicts.

    Attributes:
        name: That of its file, or the one that the file gives it.
        verdicts: Its log, with the same items as the people's.
        battle: For each of its verdicts, the number of the battle.
        shared: For each of the people's votes, that number, or -1 if the judge did not see it.
    """

    name: str
    verdicts: "Preferences"
    battle: Positions
    shared: Positions


@dataclass(frozen=True, eq=False)
class Battles:
    """Arrays follow the comparisons.

    Attributes:
        measures: By name, such as "length", the first and the second item's values, NaN if blank.
        controls: The measures that estimates hold equal.
        prompt: The same for comparisons that share a prompt. `None` if none are known to.
        ids: What the file calls each battle, if it does.
        judges: The machine judges whose verdicts the estimates draw on.
    """

    measures: Mapping[str, tuple[Floats, Floats]] = field(default_factory=dict)
    controls: tuple[str, ...] = ()
    prompt: Positions | None = None
    ids: "pl.Series | None" = None
    judges: tuple[Judge, ...] = ()


@dataclass(frozen=True, eq=False)
class Categories:
    """The values of one column, each of which gets a leaderboard.

    Attributes:
        title: The column's header.
        names: Its values.
        category: A position in `names`, or -1 for a blank: for each comparison of a log, and
            otherwise for each ballot.
    """

    title: str
    names: tuple[str, ...]
    category: Positions


def needing_a_model(preferences: "Preferences") -> list[str]:
    """The options that the votes were read with, and that only a model can obey."""
    battles = preferences.battles or Battles()
    given = {"control": battles.controls, "judge": battles.judges, "by": preferences.categories}
    return [name for name, value in given.items() if value]
