"""What a run of experiments gives."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from dissensus.experiments.catalogue import DataSet
from dissensus.experiments.datasets import Loaded
from dissensus.experiments.plan import Experiment
from dissensus.experiments.studies.study import Setting, Tables
from dissensus.results import Displayed, Summary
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
class Bench(Displayed):
    outcomes: Mapping[str, Outcome]
    failures: tuple[Failure, ...]
    datasets: Mapping[str, DataSet]  # those that the experiments name
    loaded: Mapping[str, Loaded]  # those of them that were at hand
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

    def _summary(self) -> Summary:
        rows = (
            [name, each.cells, ", ".join(each.summaries)] for name, each in self.outcomes.items()
        )
        return Summary(self.description, ["Experiment", "Cells", "Summaries"], rows)
