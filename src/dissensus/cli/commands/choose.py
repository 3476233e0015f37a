"""`dissensus choose`."""

from functools import partial
from typing import Annotated

from typer import Option

import dissensus as ds
from dissensus.choosing.rule_names import Completion, Rule
from dissensus.cli import options
from dissensus.cli.groups import expanded
from dissensus.cli.outputs import Outputs
from dissensus.cli.preference_file import PreferenceFile
from dissensus.cli.round_options import NextRound
from dissensus.cli.table_options import settings_of


@expanded
def choose(
    file: PreferenceFile,
    outputs: Outputs,
    next_round: NextRound,
    top: Annotated[int | None, Option(metavar="K", help="How many places there are.")] = None,
    budget: Annotated[
        str | None,
        Option(metavar="B", help="The money to spend. Without it: that of a Pabulib file."),
    ] = None,
    rule: Annotated[
        Rule | None,
        Option(
            help="Without it: a Pabulib file's own, greedy for other ballots, best for a panel.",
            case_sensitive=False,
        ),
    ] = None,
    quota: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN=VALUE:LEAST..MOST",
            help="How many a group must get, as track=Health:2..5. Repeat for more.",
        ),
    ] = None,
    completion: Annotated[
        Completion | None,
        Option(help="For equal-shares: add1, the default, raises the shares to use the budget up."),
    ] = None,
    confidence: Annotated[
        float | None, options.confidence_option("From what chance a place is sure.")
    ] = None,
    weights: options.Weights = None,
    seed: Annotated[int, Option(min=0, help="Decides a lottery's draw, and nothing else.")] = 0,
) -> None:
    """Choose the final list for some places or a budget, with a reason for each item."""
    call = partial(
        ds.choose,
        file.path,
        top=top,
        budget=budget,
        rule=rule,
        quota=quota or (),
        completion=completion,
        confidence=confidence,
        weights=weights,
        seed=seed,
        **next_round.settings(),
        **settings_of(file),
    )
    outputs.emit(call, tables=next_round.tables())
