"""The list of the greatest total value: a knapsack problem with quotas, solved by HiGHS."""

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from dissensus import progress
from dissensus.choosing.limits import Limits, quoted
from dissensus.data.answers import Floats
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.ranking.graphs import Mask
from dissensus.ranking.support import Reals
from dissensus.wording import counted, money

if TYPE_CHECKING:
    import highspy

SECONDS = 60.0
_CORE = 12  # the items nearest to the line, all of whose combinations are tried
_SLACK = 1e-6  # in values scaled to 10,000
# The search starts from a good list, so the solver's own ways of finding one only cost time.
_SEARCH: dict[str, Any] = {
    "mip_rel_gap": 0.0,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_allow_restart": False,
}


class Knapsack:
    """Maximise `values @ x` over the lists x that keep the limits."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.proved = True  # until a search runs out of time
        self._possible = limits.eligible & (limits.costs <= limits.budget)
        self._all = np.arange(len(limits.costs))

    def best(self, values: Reals, required: Mask | None = None) -> Mask | None:
        """`None` if no list keeps the limits and holds the `required` items.

        A good list is within some gap of the relaxation's bound, so an item whose reduced cost is
        above that gap stays as the relaxation has it. Only the rest need a search.
        """
        import highspy

        required = np.zeros(len(values), dtype=bool) if required is None else required
        if (required & ~self._possible).any():
            return None
        # The solver's tolerances are absolute, and must not hide a difference between two values.
        values = values * 1e4 / (np.abs(values).max() or 1)
        split, reduced = self._relaxation(highs := self._model(required, self._possible), values)
        if highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
            return None
        free = self._possible & ~required
        good, core = self._searched(values, split, reduced, free)
        if good is not None:
            gap = values @ split - values @ good
            free &= np.abs(reduced) <= gap + _SLACK
            if gap < _SLACK or not (free & ~core).any():
                return good
        return self._branched(values, ~free & (split > 0.5), free, good)

    def _branched(self, values: Reals, fixed: Mask, free: Mask, start: Mask | None) -> Mask | None:
        import highspy

        highs, size = self._model(fixed, fixed | free), len(values)
        highs.changeColsIntegrality(size, self._all, np.full(size, highspy.HighsVarType.kInteger))
        highs.changeColsCost(size, self._all, values.astype(float))
        for name, setting in {**_SEARCH, "time_limit": SECONDS}.items():
            highs.setOptionValue(name, setting)
        if start is not None:
            highs.setSolution(size, self._all, start.astype(float))
        while True:
            highs.run()
            status = highs.getModelStatus()
            if status == highspy.HighsModelStatus.kInfeasible:
                return None
            self.proved &= status == highspy.HighsModelStatus.kOptimal
            if not highs.getSolution().value_valid:
                cause = f"No list that keeps the quotas was found in {SECONDS:g} seconds"
                raise InputError(cause, "Loosen them")
            if self.limits.kept_by(chosen := np.array(highs.getSolution().col_value) > 0.5):
                return chosen
            # Its tolerances let it overspend by a hair, so rule that list out.
            highs.addRow(-np.inf, chosen.sum() - 1, size, self._all, np.where(chosen, 1.0, -1.0))

    def relaxed(self, draws: Floats, required: Mask, allowed: Mask) -> Reals:
        """The mean, over draws of the values, of the best list if items could be split."""
        highs, total = self._model(required, allowed & self._possible), np.zeros(draws.shape[1])
        for values in progress.track(draws, "Weighing the chances"):
            total += self._relaxation(highs, values)[0]
        return (total / len(draws)).clip(0, 1)

    def chances(self, draws: Floats, chosen: Mask) -> Reals:
        """How often each item is on the best list for a draw of the values.

        Proving each would take minutes, so each gets the search of the core alone. Where that
        finds no list, the split items count in part.
        """
        highs = self._model(np.zeros_like(chosen), self._possible)
        counts = np.zeros(len(chosen))
        for values in progress.track(draws, "Weighing the chances"):
            split, reduced = self._relaxation(highs, values)
            found, _ = self._searched(values, split, reduced, self._possible)
            counts += split if found is None else max(found, chosen, key=values.__matmul__)
        return (counts / len(draws)).clip(0, 1)

    def _searched(
        self, values: Floats, split: Reals, reduced: Reals, free: Mask
    ) -> tuple[Mask | None, Mask]:
        """The best list that differs from the relaxation only in the core, and that core: the
        free items nearest to the line (Balas and Zemel, 1980)."""
        limits, found, in_core = self.limits, split > 0.5, np.zeros_like(free)
        if np.abs(split - found).max() < 1e-9 and limits.kept_by(found):
            return found, in_core
        subsets = _subsets(min(_CORE, int(free.sum())))
        distance = np.where(free, np.abs(reduced) - split * (1 - split), np.inf)
        core = np.argsort(distance)[: len(subsets)]
        found[core], in_core[core] = False, True
        used = limits.rows[:, core] @ subsets + (limits.rows @ found)[:, None]
        fits = ((limits.low[:, None] <= used) & (used <= limits.high[:, None])).all(axis=0)
        found[core] = subsets[:, np.where(fits, values[core] @ subsets, -np.inf).argmax()] > 0
        return found if fits.any() else None, in_core

    def _relaxation(self, highs: "highspy.Highs", values: Floats) -> tuple[Reals, Reals]:
        """The solution and the reduced costs, from the last basis."""
        highs.changeColsCost(len(values), self._all, values.astype(float))
        highs.run()
        solution = highs.getSolution()
        return np.array(solution.col_value), np.array(solution.col_dual)

    def _model(self, lower: Mask, upper: Mask) -> "highspy.Highs":
        import highspy

        limits = self.limits
        highs = highspy.Highs()  # type: ignore[no-untyped-call]
        highs.silent()
        highs.changeObjectiveSense(highspy.ObjSense.kMaximize)
        highs.addVars(len(lower), lower.astype(float), upper.astype(float))
        for row, low, high in zip(limits.rows * upper, limits.low, limits.high, strict=True):
            used, scale = np.flatnonzero(row), max(row.max() / 1e4, 1)
            highs.addRow(low / scale, high / scale, len(used), used, row[used] / scale)
        return highs


@cache
def _subsets(size: int) -> Reals:
    """Items × all their subsets."""
    return (np.arange(2**size) >> np.arange(size)[:, None] & 1).astype(float)


def cheapest(limits: Limits, required: Mask | None = None) -> Mask | None:
    """Any list that keeps the limits and holds the `required` items, at the least cost."""
    if limits.places or not limits.disjoint:
        return Knapsack(limits).best(-limits.costs.astype(float), required)
    found = np.zeros_like(limits.eligible) if required is None else required.copy()
    by_cost = limits.by_cost[(limits.eligible & ~found)[limits.by_cost]]
    for members, missing in zip(
        limits.members, (limits.low - limits.rows @ found)[1:], strict=True
    ):
        found[by_cost[members[by_cost]][: max(missing, 0)]] = True
    return found if limits.kept_by(found) else None


def check_possible(limits: Limits, names: tuple[str, ...]) -> None:
    """Refuse limits that no list keeps, naming as few of them as still clash."""
    lowest = int(np.where(limits.eligible, limits.costs, np.inf).argmin())
    if limits.costs[lowest] > limits.budget:
        price = money(limits.money(limits.costs[lowest]))
        cause = f"Nothing fits {limits}: the cheapest item, {names[lowest]}, costs {price}"
        raise InputError(cause, ("Give a larger ", Option("budget")))
    if not limits.quotas or cheapest(limits) is not None:
        return
    clashing = list(range(len(limits.quotas)))
    for quota in tuple(clashing):
        if cheapest(limits.only(rest := [at for at in clashing if at != quota])) is None:
            clashing = rest
    raise _clash(limits.only(clashing))


def _clash(limits: Limits) -> InputError:
    several = len(limits.quotas) > 1
    which = f"The quota{'s' * several} {quoted(limits.quotas)}"
    loosen = "Loosen one of them" if several else "Loosen it"
    unlimited = replace(limits, budget=int(limits.costs.sum()), places=False)
    if (least := cheapest(unlimited)) is None:
        have = counted(int((limits.members[0] & limits.eligible).sum()), "such item")
        return InputError(
            f"{which} cannot be met{' together' if several else f': the votes offer {have}'}",
            loosen,
        )
    needed, option = int(limits.costs @ least), Option("top" if limits.places else "budget")
    if needed > limits.budget:
        amount = counted(needed, "place") if limits.places else money(limits.money(needed))
        cause = f"{which} cannot be met with {limits}: that takes at least {amount}"
        return InputError(cause, (f"{loosen}, or give a larger ", option))
    most = Knapsack(replace(limits, places=False)).best(limits.costs.astype(float))
    filled = 0 if most is None else int(most.sum())
    cause = f"{which} cannot be met with {limits}: at most {filled:,} could be filled"
    return InputError(cause, (f"{loosen}, or give a smaller ", option))
