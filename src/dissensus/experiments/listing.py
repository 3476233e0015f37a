"""The experiments that can be run by name, and whether their data is at hand."""

from dataclasses import asdict, dataclass
from pathlib import Path

from dissensus.experiments.catalogue import DataSet, locate
from dissensus.experiments.plan import Plan, named_plan
from dissensus.public import Place, public
from dissensus.results import Result, Summary, Tables, frame_of_rows


@dataclass(frozen=True, repr=False)
class Listing(Result):
    """What `bench` can run. Its tables are "experiments" and "datasets".

    Attributes:
        plan: The experiments and their data sets, by name.
        data: The folder in which data sets are looked for, besides the cache.
    """

    _report = "bench"

    plan: Plan
    data: Path | None

    def _state(self, dataset: DataSet) -> str:
        if locate(dataset, self.data):
            return "here"
        return "to download" if dataset.files else "yours to supply"

    def _dict(self) -> dict[str, object]:
        return {
            "experiments": {name: asdict(each) for name, each in self.plan.experiments.items()},
            "datasets": {name: asdict(each) for name, each in self.plan.datasets.items()},
        }

    def _tables(self) -> Tables:
        experiments, datasets = self.plan.experiments.items(), self.plan.datasets.items()
        cells = [(name, sum(1 for _ in each.cells()), each.about) for name, each in experiments]
        states = [(name, self._state(each), each.path, each.licence) for name, each in datasets]
        return {
            "experiments": lambda: frame_of_rows(["experiment", "cells", "about"], cells),
            "datasets": lambda: frame_of_rows(["data_set", "state", "path", "licence"], states),
        }

    def _summary(self) -> Summary:
        return Summary("Experiments", ["Name", "Cells", "About"], self.to_frame().rows())


@public
def list_experiments(data: Place | None = None) -> Listing:
    """The papers' experiments and data sets, as `dissensus bench` lists them.

    Args:
        data: A folder in which data sets lie, besides the cache.
    """
    return Listing(named_plan(), None if data is None else Path(data))
