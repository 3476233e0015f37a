"""How good a panel's list is, and what a second round settles: `python -m benchmarks.panels`.

Name `lists`, `rounds` or `chances` to run one part.
"""

import sys
from typing import NamedTuple

import numpy as np
import polars as pl

import dissensus as ds
from benchmarks.harness import DATA, print_table


class Panel(NamedTuple):
    scores: np.ndarray  # reviewers × proposals: every review that could be had, NaN for none
    seen: np.ndarray  # those of the first round
    top: int
    truth: np.ndarray | None = None  # each proposal's mean over all possible reviewers


def preferences(panel, seen):
    names = [f"R{at}" for at in range(len(seen))]
    return ds.Preferences.from_ratings(np.where(seen, panel.scores, np.nan), voters=names)


def deal(rng, allowed, reviews):
    """For each proposal some of the allowed reviewers, the least busy first."""
    dealt = np.zeros_like(allowed)
    for item in rng.permutation(allowed.shape[1]):
        busy = dealt.sum(axis=1) + 2 * rng.random(len(dealt)) + 1e9 * ~allowed[:, item]
        dealt[np.argsort(busy)[:reviews], item] = True
    return dealt & allowed


def snsf(rng, reviews=3):
    """One of the four sections, cut to a few reviews each, with as many awards as it really had."""
    rows = pl.read_csv(DATA / "panels" / "snsf.csv")
    rows = rows.filter(section=str(rng.choice(["one", "two", "three", "four"])))
    scores = rows.pivot("proposal", index="assessor", values="num_grade")[:, 1:].to_numpy()
    top = rows.filter(Fund=1)["proposal"].n_unique()
    return Panel(scores, deal(rng, ~np.isnan(scores), reviews), top)


def simulated(rng, harshness=0.7, widths=0.25, committees=1, items=120, reviewers=30, top=20):
    """Marks from 1 to 10. Each committee reads its own pile, and is harsh in its own way."""
    quality, (level, width) = rng.normal(size=items), rng.normal(size=(2, reviewers, 1))
    sits, pile = np.arange(reviewers)[:, None] % committees, np.arange(items) % committees
    level = harshness * (level + (committees > 1) * rng.normal(size=committees)[sits])
    opinion = quality + level + rng.normal(size=(reviewers, items))
    scores = np.clip(np.rint(5.5 + 1.2 * np.exp(widths * width) * opinion), 1, 10)
    return Panel(scores, deal(rng, sits == pile, 3), top, quality)


WORLDS = {
    "snsf, 2 reviews each": lambda rng: snsf(rng, 2),
    "snsf, 3 reviews each": snsf,
    "snsf, 4 reviews each": lambda rng: snsf(rng, 4),
    "Reviewers alike": lambda rng: simulated(rng, 0, 0),
    "Harsh and lenient reviewers": simulated,
    "Twice as much so": lambda rng: simulated(rng, 1.4, 0.5),
    "Two unlinked committees": lambda rng: simulated(rng, committees=2),
}


def mean_of(panel, cells):
    return np.where(cells, panel.scores, 0).sum(axis=0) / cells.sum(axis=0).clip(min=1e-9)


def held_out(panel):
    """The mean of the grades that a list's proposals got from everybody else, for two lists."""
    unseen = ~panel.seen & ~np.isnan(panel.scores)
    grade, plain = mean_of(panel, unseen), mean_of(panel, panel.seen).round(9)
    line = np.sort(plain)[-panel.top]
    tied = (panel.top - np.sum(plain > line)) / np.sum(plain == line)  # as if drawn by lot
    ours = ds.choose(preferences(panel, panel.seen), top=panel.top).decision.picked
    return grade @ ((plain > line) + tied * (plain == line)) / panel.top, grade[ours].mean()


def with_error(values, digits):
    error = 2 * np.std(values, ddof=1) / np.sqrt(len(values))
    return f"{np.mean(values):+.{digits}f} ± {error:.{digits}f}"


def lists(runs=200):
    rows = []
    for name, world in WORLDS.items():
        plain, ours = np.array([held_out(world(np.random.default_rng(n))) for n in range(runs)]).T
        worse = f"{np.mean(ours < plain - 1e-9):.0%}"
        rows.append(
            [name, f"{plain.mean():.3f}", f"{ours.mean():.3f}", with_error(ours - plain, 3), worse]
        )
    print_table(["Panel", "Plain mean", "`choose`", "Difference", "Runs behind"], rows)


def standing(panel, seen):
    """How many decisions are still close calls, and how many of the chosen do not belong."""
    decision = ds.choose(preferences(panel, seen), top=panel.top).decision
    truth = mean_of(panel, ~np.isnan(panel.scores)) if panel.truth is None else panel.truth
    return decision.close.sum(), np.sum(decision.picked & (truth < np.sort(truth)[-panel.top]))


def second_round(panel, rng, each):
    """After the first round; after `each` more reviews for all; after at most half as many."""
    possible, reviewers = ~np.isnan(panel.scores), len(panel.scores)
    own_pile = panel.seen @ (panel.seen.T @ panel.seen) > 0 if panel.truth is not None else True
    even = deal(rng, possible & ~panel.seen & own_pile, each)
    absent = [(f"R{who}", str(what)) for who, what in np.argwhere(~possible)]
    sheet = ds.choose(
        preferences(panel, panel.seen),
        top=panel.top,
        assign=True,
        capacity=int(even.sum()) // 2 // reviewers,
        conflicts=pl.DataFrame(absent, ["reviewer", "item"], orient="row") if absent else None,
    ).assignment
    aimed = np.zeros_like(even)
    aimed[[int(name[1:]) for name in sheet.reviewer], sheet.item] = True
    rounds = [np.zeros_like(even), even, aimed]
    return [(added.sum(), *standing(panel, panel.seen | added)) for added in rounds]


def rounds(
    runs=40,
    worlds=("snsf, 3 reviews each", "Harsh and lenient reviewers", "Two unlinked committees"),
):
    rows = []
    for name in worlds:
        for each in (1, 2, 3):
            generators = (np.random.default_rng(1000 + n) for n in range(runs))
            found = np.array([second_round(WORLDS[name](rng), rng, each) for rng in generators])
            first, even, aimed = found.mean(axis=0)
            gaps = (found[:, 2] - found[:, 1]).T
            rows.append(
                [
                    name,
                    f"{even[0]:.0f}, {aimed[0]:.0f}",
                    f"{first[1]:.1f} → {even[1]:.1f}, {aimed[1]:.1f} ({with_error(gaps[1], 1)})",
                    f"{first[2]:.1f} → {even[2]:.1f}, {aimed[2]:.1f} ({with_error(gaps[2], 1)})",
                ]
            )
    print_table(["Panel", "Reviews: even, assigned", "Close calls", "Wrongly chosen"], rows)


def chances(runs=100):
    rows = []
    for name, world in list(WORLDS.items())[3:]:
        sure = wrong = expected = right = 0
        for panel in (world(np.random.default_rng(n)) for n in range(runs)):
            decision = ds.choose(preferences(panel, panel.seen), top=panel.top).decision
            belongs = panel.truth >= np.sort(panel.truth)[-panel.top]
            sure += np.sum(decision.picked & ~decision.close)
            wrong += np.sum(decision.picked & ~decision.close & ~belongs)
            expected += decision.probability[decision.picked].sum()
            right += np.sum(decision.picked & belongs)
        share = f"{wrong / sure:.1%}" if sure else "–"
        rows.append(
            [name, f"{sure / runs:.1f}", share, f"{expected / runs:.1f}", f"{right / runs:.1f}"]
        )
    print_table(
        ["Panel", "Sure places of 20", "Of them wrong", "Expected to belong", "Do belong"], rows
    )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["lists", "rounds", "chances"]:
        {"lists": lists, "rounds": rounds, "chances": chances}[part]()
