"""Ordered labels: the order that a user gives, or a scale whose direction the words make plain."""

import re
from collections.abc import Collection, Iterable
from itertools import pairwise, permutations

from dissensus.errors import InputError
from dissensus.hints import Answer, Option
from dissensus.interpretation import Direction
from dissensus.readers.tables.table import keyword

_MOST_LEVELS = 20
_MIDDLE = "neutral = undecided = unsure = not sure"
_SCALES = (
    "strongly agree = definitely agree = completely agree > agree"
    " > somewhat agree = tend to agree > slightly agree"
    f" > neither agree nor disagree = neither disagree nor agree = {_MIDDLE} > slightly disagree"
    " > somewhat disagree = tend to disagree > disagree"
    " > strongly disagree = definitely disagree = completely disagree",
    "strongly support > support > somewhat support > neither support nor oppose"
    f" = {_MIDDLE} > somewhat oppose > oppose > strongly oppose",
    "stimme voll und ganz zu = stimme voll zu > stimme zu > stimme eher zu > teils/teils"
    f" = weder noch = {_MIDDLE} > stimme eher nicht zu > stimme nicht zu"
    " > stimme überhaupt nicht zu = stimme gar nicht zu",
    "tout à fait d'accord > d'accord > plutôt d'accord > ni d'accord ni pas d'accord = neutre"
    f" = {_MIDDLE} > plutôt pas d'accord > pas d'accord > pas du tout d'accord",
    "totalmente de acuerdo = muy de acuerdo > de acuerdo > ni de acuerdo ni en desacuerdo"
    f" = {_MIDDLE} > en desacuerdo > totalmente en desacuerdo = muy en desacuerdo",
    "extremely satisfied > very satisfied > satisfied > somewhat satisfied"
    f" > neither satisfied nor dissatisfied = {_MIDDLE} > somewhat dissatisfied > dissatisfied"
    " > very dissatisfied > extremely dissatisfied",
    "extremely likely > very likely > likely > somewhat likely > neither likely nor unlikely"
    f" = {_MIDDLE} > somewhat unlikely > unlikely > very unlikely > extremely unlikely",
    "very favorably = very favourably > somewhat favorably = somewhat favourably"
    f" > neither favorably nor unfavorably (neutral) = {_MIDDLE}"
    " > somewhat unfavorably = somewhat unfavourably > very unfavorably = very unfavourably",
    "extremely important > very important > important > moderately important"
    " > somewhat important > slightly important > not very important > not important"
    " > not at all important",
    "exceptional > outstanding > excellent > very good > good"
    " > average = fair = ok = okay = neutral > poor = bad > very poor = very bad > terrible",
    "strong accept > accept > weak accept > borderline > weak reject > reject > strong reject",
    "always > very often > often > sometimes > rarely = seldom > never",
    f"yes > maybe = {_MIDDLE} > no",
    "true > false",
    "y > n",
    "x = ✓ = ✔ = ☑ = ✅ = checked = selected = approve = approved"
    " > ☐ = unchecked = not selected = disapprove",
    "✓ = ✔ = ☑ = ✅ > ✗ = ✘ = ❌ = ×",
)
RECUSED = frozenset({"coi", "conflict", "conflicted", "conflict of interest", "recused", "recuse"})
NO_OPINION = frozenset(
    {"don't know", "do not know", "no opinion", "not applicable", "prefer not to say"}
    | {"unfamiliar (n/a)", "sans opinion", "ne sais pas", "weiss nicht", "keine angabe", "no sé"}
)


def parse_order(order: str) -> dict[str, int]:
    """Scores for labels that are joined by `>` or by `<`, with `=` for equals.

    >>> parse_order("Good > OK = fair > bad")
    {'good': 3, 'ok': 2, 'fair': 2, 'bad': 1}
    """
    if (">" in order) == ("<" in order):
        cause = (Option("order", order), " does not say which end is best")
        raise InputError(cause, "Write it like 'good > fair > poor'")
    groups = order.split(">") if ">" in order else order.split("<")[::-1]
    scored = [
        (keyword(label), len(groups) - place)
        for place, group in enumerate(groups)
        for label in group.split("=")
    ]
    scores = dict(scored)
    if "" in scores or len(scores) < len(scored):
        raise InputError((Option("order"), " has an empty or repeated label"), "List each once")
    return scores


_KNOWN = [parse_order(scale) for scale in _SCALES]
KNOWN_LABELS = frozenset().union(*_KNOWN)


def unnumbered(label: str) -> str:
    """Forms number their scales, as in "1 - strongly agree"."""
    return re.sub(r"^\d{1,2} ?[-–=.:)] ?(?=[a-z])", "", label)


def closest_scale(labels: Collection[str]) -> dict[str, int]:
    """The known scale that holds the most of `labels`; the caller checks for the rest."""
    return max(_KNOWN, key=lambda scale: len(scale.keys() & labels))


def numbered_levels(labels: Iterable[str]) -> list[int]:
    """For labels such as "9 - poor", their words' places on a known scale, lowest number first."""
    numbered = {
        int(re.split(r"\D", label)[0]): word
        for label in labels
        if (word := unnumbered(label)) != label
    }
    scale = closest_scale(numbered.values())
    return [scale[word] for _, word in sorted(numbered.items()) if word in scale]


def better_end(labels: Iterable[str]) -> Direction | None:
    """
    >>> better_end(["1 = exceptional", "9 = poor"]), better_end(["5: reject", "6: accept"])
    ('lower', 'higher')
    """
    steps = {
        after > before for before, after in pairwise(numbered_levels(labels)) if after != before
    }
    return None if len(steps) != 1 else "higher" if steps.pop() else "lower"


def evident_orders(labels: Collection[str]) -> list[Answer]:
    """Both ways to order labels that each hold a number, or that repeat one sign, as stars do.

    >>> [answer.label for answer in evident_orders(["Good (4)", "Weak (2)"])]
    ["'Good (4)' is the best", "'Weak (2)' is the best"]
    """
    digits = [re.findall(r"\d{1,3}", label) for label in labels]
    sizes = [int(found[0]) for found in digits if len(found) == 1]
    if len(signs := {label[0] for label in labels}) == 1 and not min(signs).isalnum():
        sizes = [label.count(label[0]) for label in labels]
    if not 1 < len(labels) == len(set(sizes)) <= _MOST_LEVELS or not can_be_ordered(labels):
        return []
    rising = [label for _, label in sorted(zip(sizes, labels, strict=True))]
    return [
        Answer(f"{order[0]!r} is the best", (Option("order", " > ".join(order)),))
        for order in (rising[::-1], rising)
    ]


def can_be_ordered(labels: Collection[str]) -> bool:
    """Whether the option can list them."""
    return not re.search("[<=>]", "".join(labels)) and len({*map(keyword, labels)}) == len(labels)


def possible_orders(labels: Collection[str]) -> list[Answer]:
    """The evident orders; or else every order, of up to three labels."""
    if (found := evident_orders(labels)) or not 1 < len(labels) < 4 or not can_be_ordered(labels):
        return found
    orders = map(" > ".join, permutations(sorted(labels)))
    return [Answer(f"Best first: {order}", (Option("order", order),)) for order in orders]
