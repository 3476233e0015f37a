"""What a run of experiments gives."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from dissensus import results
from dissensus.experiments.catalogue import DataSet
from dissensus.experiments.datasets import Loaded
from dissensus.experiments.plan import Experiment
from dissensus.experiments.studies.study import Setting, Tables
from dissensus.results import Result, Summary
from dissensus.wording import counted


@dataclass(frozen=True, eq=False)
class Outcome:
    """`tables` are tidy, with a column per setting; `summaries` are what a reader looks at."""

    experiment: Experiment
    cells: int  # those that have finished
    tables: Tables
    summaries: Tables


@dataclass(frozen=True)
class Failure:
    experiment: str
    settings: Mapping[str, Setting]  # those that the experiment sets
    message: str


@dataclass(frozen=True, eq=False, repr=False)
class Bench(Result):
    """A run of experiments. Its tables are named EXPERIMENT-TABLE, summaries first.

    Attributes:
        outcomes: Each experiment's tables, by name.
        failures: The cells that failed.
        datasets: The data sets that the experiments name.
        loaded: Those of them that were at hand.
        computed: How many cells this run computed.
        reused: How many it found saved.
        folder: Where the cells are saved.
    """

    _report = "bench"

    outcomes: Mapping[str, Outcome]
    failures: tuple[Failure, ...]
    datasets: Mapping[str, DataSet]
    loaded: Mapping[str, Loaded]
    computed: int
    reused: int
    folder: Path

    @property
    def missing(self) -> list[str]:
        """The data sets that are the user's to supply, and were not."""
        return [name for name in self.datasets if name not in self.loaded]

    @property
    def description(self) -> str:
        failed = f", {len(self.failures):,} failed" if self.failures else ""
        cells = f"{counted(self.computed, 'cell')} computed, {self.reused:,} reused{failed}"
        return f"{counted(len(self.outcomes), 'experiment')}: {cells}"

    def _dict(self) -> dict[str, object]:
        return {
            "experiments": {
                name: {title: table.to_dicts() for title, table in outcome.summaries.items()}
                for name, outcome in self.outcomes.items()
            },
            "computed": self.computed,
            "reused": self.reused,
            "failures": [asdict(failure) for failure in self.failures],
            "missing": self.missing,
            "folder": str(self.folder),
        }

    def _tables(self) -> results.Tables:
        return {
            f"{name}-{title}": table.clone
            for name, each in self.outcomes.items()
            for title, table in {**each.summaries, **each.tables}.items()
        }

    def _summary(self) -> Summary:
        rows = (
            [name, each.cells, ", ".join(each.summaries)] for name, each in self.outcomes.items()
        )
        return Summary(self.description, ["Experiment", "Cells", "Summaries"], rows)
