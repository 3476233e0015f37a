"""A run of experiments as files: tidy tables, figures and one page; and as JSON."""

from dataclasses import asdict
from importlib.util import find_spec

from dissensus.experiments.plan import Plan
from dissensus.experiments.result import Bench
from dissensus.progress import notice
from dissensus.views.files import write_csv
from dissensus.views.publish import save_figures, write_page

PAGE = "index.html"


def write_bench(bench: Bench) -> None:
    """Write the tables, figures and page of a run into its folder, beside its cells."""
    for name, outcome in bench.outcomes.items():
        for title, table in {**outcome.tables, **outcome.summaries}.items():
            write_csv(bench.folder / f"{name}-{title}.csv", table.columns, table.iter_rows())
    write_page(bench, bench.folder / PAGE)
    if find_spec("matplotlib"):
        save_figures(bench, bench.folder / "figures", "svg")
    else:
        notice("The figures are on the page. To have them as files too, install the extra `plot`.")


def document(bench: Bench) -> dict[str, object]:
    return {
        "experiments": {
            name: {title: table.to_dicts() for title, table in outcome.summaries.items()}
            for name, outcome in bench.outcomes.items()
        },
        "computed": bench.computed,
        "reused": bench.reused,
        "failures": [asdict(failure) for failure in bench.failures],
        "missing": bench.missing,
        "folder": str(bench.folder),
    }


def plan_document(plan: Plan) -> dict[str, object]:
    return {
        "experiments": {name: asdict(each) for name, each in plan.experiments.items()},
        "datasets": {name: asdict(each) for name, each in plan.datasets.items()},
    }
